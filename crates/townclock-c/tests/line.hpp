// One line of a script, and the pieces that its answer is made of.
#pragma once

#include <nlohmann/json.hpp>
#include <townclock.hpp>

using Json = nlohmann::ordered_json;

inline Json text_or_null(const char *chars) { return chars ? Json(chars) : Json(); }
inline Json word_or_null(const char *name) { return *name ? Json(name) : Json(); }
inline Json axes(const double *first, uint32_t count) {
    return count ? Json(std::vector<double>(first, first + count)) : Json();
}
inline Json located(const townclock::Coordinates &at) {
    return {{"world", text_or_null(at.world)}, {"position", axes(at.position, at.dimensions)}};
}

inline std::string hex(unsigned long long number, int digits) {
    char letters[17];
    std::snprintf(letters, sizeof letters, "%0*llx", digits, number);
    return letters;
}
inline Json hash_text(uint64_t hash) { return hex(hash, 16); }
inline constexpr auto as_it_is = [](const auto &value) { return Json(value); };

inline Json answer(const townclock::Result<> &result, const Json &fields = Json::object()) {
    Json all = result ? fields : Json{{"error", result.message()}};
    all["ok"] = static_cast<bool>(result);
    return all;
}

template <class T, class Convert> Json answer_with(const townclock::Result<T> &result, Convert convert) {
    return result.ok() ? answer(result, convert(result.value())) : answer(result);
}

template <class T, class Convert> Json answer_as(const char *key, const townclock::Result<T> &result, Convert convert) {
    return answer_with(result, [&](const T &value) { return Json{{key, convert(value)}}; });
}

struct Line {
    townclock::Town &town;
    const Json fields;
    const std::string op = text("op");

    const char *text(const char *key) const {
        return fields.contains(key) ? fields[key].get_ref<const std::string &>().c_str() : nullptr;
    }

    townclock::Moment moment(const char *key) const { return text(key) ? town.parse_moment(text(key)).value() : 0; }

    // The enum's value whose name the line has, or else the first that has no name.
    template <class Enum> Enum word(const char *key, const char *(*name)(Enum)) const {
        uint32_t number = 1;
        while (*name(static_cast<Enum>(number)) && fields[key] != name(static_cast<Enum>(number))) {
            ++number;
        }
        return static_cast<Enum>(number);
    }

    Json without(std::initializer_list<const char *> keys) const {
        Json rest = fields;
        for (const char *key : keys) {
            rest.erase(key);
        }
        return rest;
    }

    Json written(townclock::Moment time) const { return town.format_moment(time).value(); }

    // These give functions from a C struct, and from a vector of them, to JSON.
    auto one() const {
        return [this](const auto &record) { return json(*this, record); };
    }
    auto each() const {
        return [this](const auto &records) {
            Json list = Json::array();
            for (const auto &record : records) {
                list.push_back(json(*this, record));
            }
            return list;
        };
    }
};
