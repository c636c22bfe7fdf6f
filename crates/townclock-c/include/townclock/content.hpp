// Reading and checking a town's files.
#ifndef TOWNCLOCK_CONTENT_HPP
#define TOWNCLOCK_CONTENT_HPP

#include "handle.hpp"
#include "types.hpp"

namespace townclock {

class Report : public detail::Handle<TownclockReport, townclock_report_free> {
public:
    using Handle::Handle;

    Result<std::vector<Issue>> issues() const & { return records<Issue>(townclock_report_issues); }
    // The issues would outlive their texts: keep the report in a variable.
    void issues() const && = delete;
    Result<std::string> to_json() const { return list<std::string>(townclock_report_to_json); }
};

class Content : public detail::Handle<TownclockContent, townclock_content_free> {
public:
    using Handle::Handle;

    static Result<Content> open(Text path, Report *report = nullptr) {
        return make(report, townclock_content_open, path.chars);
    }
    static Result<Content> read(const Files &source, Text path, Report *report = nullptr) {
        return make(report, townclock_content_read, &source, path.chars);
    }
    static Result<Content> open_with_mods(Text path, const Names &folders, Report *report = nullptr) {
        return make(report, townclock_content_open_with_mods, path.chars, folders.data(), folders.size());
    }
    static Result<Content> read_with_mods(const Files &source, Text path, const Names &folders, Report *report = nullptr) {
        return make(report, townclock_content_read_with_mods, &source, path.chars, folders.data(), folders.size());
    }
    static Result<Content> from_json(Text json, Report *report = nullptr) {
        return make(report, townclock_content_from_json, json.chars);
    }

    Result<const char *> name() const & { return one<const char *>(townclock_content_name); }
    Result<Names> worlds() const & { return list<Names>(townclock_content_worlds); }
    Result<Names> mods() const & { return list<Names>(townclock_content_mods); }
    Result<Names> files() const & { return list<Names>(townclock_content_files); }
    // The texts would be freed before they are read: keep the content in a variable.
    void name() const && = delete;
    void worlds() const && = delete;
    void mods() const && = delete;
    void files() const && = delete;

    // townclock_content_check. Unreal has a macro by the shorter name.
    Result<Report> run_check(const CheckOptions &options = {}) const {
        TownclockReport *report = nullptr;
        Result<> outcome = detail::call(townclock_content_check, get(), &options, &report);
        return {std::move(outcome), Report(report)};
    }

private:
    template <class Function, class... Args>
    static Result<Content> make(Report *report, Function function, Args... args) {
        TownclockContent *content = nullptr;
        TownclockReport *found = nullptr;
        Result<> outcome = detail::call(function, args..., &content, report ? &found : nullptr);
        if (report) {
            *report = Report(found);
        }
        return {std::move(outcome), Content(content)};
    }
};

} // namespace townclock

#endif
