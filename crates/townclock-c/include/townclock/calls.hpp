// Generated from protocol/ by `cargo protocol`. Do not edit it by hand.
// The calls that the protocol declares. Each method is the C function of the same name, which has its comment.
// One that gives texts is deleted for a temporary town, which would free them before they are read.
#ifndef TOWNCLOCK_CALLS_HPP
#define TOWNCLOCK_CALLS_HPP

#include "handle.hpp"
#include "types.hpp"

namespace townclock {

// Where one of these names is a macro, write the C name.
#ifndef Status
using Status = TownclockStatus;
#endif
#ifndef Puppet
using Puppet = TownclockPuppet;
#endif
#ifndef Dot
using Dot = TownclockDot;
#endif
#ifndef Appearance
using Appearance = TownclockAppearance;
#endif
#ifndef Step
using Step = TownclockStep;
#endif
#ifndef Spell
using Spell = TownclockSpell;
#endif
#ifndef LoadNote
using LoadNote = TownclockLoadNote;
#endif
#ifndef PlaceInfo
using PlaceInfo = TownclockPlaceInfo;
#endif
#ifndef LocationInfo
using LocationInfo = TownclockLocationInfo;
#endif
#ifndef PortalInfo
using PortalInfo = TownclockPortalInfo;
#endif
#ifndef PortalTimes
using PortalTimes = TownclockPortalTimes;
#endif

namespace detail {

class Calls : public Handle<TownclockTown, townclock_town_free> {
public:
    using Handle::Handle;

    // Time.
    Result<Moment> now() const {
        return one<Moment>(townclock_now);
    }
    Result<> advance(Moment to) {
        return change(townclock_advance, to);
    }
    Result<> jump(Moment to) {
        return change(townclock_jump, to);
    }
    Result<> report_days(bool is_reported) {
        return change(townclock_report_days, is_reported);
    }

    // Asking about people.
    Result<TownclockStatus> status(Text id) const & {
        return record<TownclockStatus>(townclock_status, id.chars);
    }
    void status(Text) const && = delete;
    Result<std::vector<TownclockStep>> day(Text npc) const & {
        return records<TownclockStep>(townclock_day, npc.chars);
    }
    void day(Text) const && = delete;
    Result<double> speed(Text npc = {}) const {
        return one<double>(townclock_speed, npc.chars);
    }
    Result<Names> entities() const & {
        return list<Names>(townclock_entities);
    }
    void entities() const && = delete;
    Result<Names> npcs() const & {
        return list<Names>(townclock_npcs);
    }
    void npcs() const && = delete;
    Result<Names> tags(Text id = {}) const & {
        return list<Names>(townclock_tags, id.chars);
    }
    void tags(Text = {}) const && = delete;
    Result<Names> tagged(Text tag) const & {
        return list<Names>(townclock_tagged, tag.chars);
    }
    void tagged(Text) const && = delete;

    // Asking about the map.
    Result<Names> worlds() const & {
        return list<Names>(townclock_worlds);
    }
    void worlds() const && = delete;
    Result<std::vector<TownclockPlaceInfo>> places(Text world = {}) const & {
        return records<TownclockPlaceInfo>(townclock_places, world.chars);
    }
    void places(Text = {}) const && = delete;
    Result<std::vector<TownclockLocationInfo>> spots(const At &at) const & {
        return records<TownclockLocationInfo>(townclock_spots, at);
    }
    void spots(const At &) const && = delete;
    Result<std::vector<TownclockPortalInfo>> portals(Text world = {}, Text npc = {}) const & {
        return records<TownclockPortalInfo>(townclock_portals, world.chars, npc.chars);
    }
    void portals(Text = {}, Text = {}) const && = delete;
    Result<TownclockPortalTimes> portal(Text id, Text npc = {}) const & {
        return record<TownclockPortalTimes>(townclock_portal, id.chars, npc.chars);
    }
    void portal(Text, Text = {}) const && = delete;
    Result<std::vector<TownclockLocationInfo>> blocked_cells(Text world = {}) const & {
        return records<TownclockLocationInfo>(townclock_blocked_cells, world.chars);
    }
    void blocked_cells(Text = {}) const && = delete;
    Result<bool> can_stand(const At &at) const {
        return one<bool>(townclock_can_stand, at);
    }

    // Facts and fields.
    Result<TownclockValue> fact(Text name) const & {
        return one<TownclockValue>(townclock_fact, name.chars);
    }
    void fact(Text) const && = delete;
    Result<NamedValues> facts() const & {
        return list<NamedValues>(townclock_facts);
    }
    void facts() const && = delete;
    Result<> set_fact(Text name, const Value &value) {
        return change(townclock_set_fact, name.chars, value);
    }
    Result<> set_facts(const NamedValues &values) {
        return change(townclock_set_facts, values.data(), values.size());
    }
    Result<TownclockValue> field(Text id, Text name) const & {
        return one<TownclockValue>(townclock_field, id.chars, name.chars);
    }
    void field(Text, Text) const && = delete;
    Result<NamedValues> fields(Text id) const & {
        return list<NamedValues>(townclock_fields, id.chars);
    }
    void fields(Text) const && = delete;
    Result<> set_field(Text id, Text name, const Value &value) {
        return change(townclock_set_field, id.chars, name.chars, value);
    }
    Result<> set_fields(Text id, const NamedValues &values) {
        return change(townclock_set_fields, id.chars, values.data(), values.size());
    }
    Result<Names> active_beats() const & {
        return list<Names>(townclock_active_beats);
    }
    void active_beats() const && = delete;

    // Changing what people do.
    Result<bool> clear_override(Text npc, TownclockSource source) {
        return change_for<bool>(townclock_clear_override, npc.chars, source);
    }
    Result<> bind(Text npc, Text name, const At &at) {
        return change(townclock_bind, npc.chars, name.chars, at);
    }
    Result<> interrupt(Text npc, const Hold &hold = {}) {
        return change(townclock_interrupt, npc.chars, &hold);
    }
    Result<> release(Text npc, Text hold = {}) {
        return change(townclock_release, npc.chars, hold.chars);
    }
    Result<> release_at(Text npc, Text hold, const At &at) {
        return change(townclock_release_at, npc.chars, hold.chars, at);
    }
    Result<> face(Text npc, Text toward) {
        return change(townclock_face, npc.chars, toward.chars);
    }
    Result<std::vector<TownclockAppearance>> appearances(uint32_t minutes) const & {
        return records<TownclockAppearance>(townclock_appearances, minutes);
    }
    void appearances(uint32_t) const && = delete;
    Result<> end_transient_holds() {
        return change(townclock_end_transient_holds);
    }
    Result<Names> holds(Text npc) const & {
        return list<Names>(townclock_holds, npc.chars);
    }
    void holds(Text) const && = delete;
    Result<> resync(Text npc, const At &at) {
        return change(townclock_resync, npc.chars, at);
    }
    Result<> block(const At &at) {
        return change(townclock_block, at);
    }
    Result<> unblock(const At &at) {
        return change(townclock_unblock, at);
    }

    // Building in play.
    Result<> patch(Text id, Text content) {
        return change(townclock_patch, id.chars, content.chars);
    }
    Result<> unpatch(Text id) {
        return change(townclock_unpatch, id.chars);
    }
    Result<Names> patches() const & {
        return list<Names>(townclock_patches);
    }
    void patches() const && = delete;
    Result<const char *> patch_content(Text id) const & {
        return one<const char *>(townclock_patch_content, id.chars);
    }
    void patch_content(Text) const && = delete;

    // Entities.
    Result<const char *> create(Text entity) & {
        return change_for<const char *>(townclock_create, entity.chars);
    }
    Result<> remove(Text id) {
        return change(townclock_remove, id.chars);
    }
    Result<> place(Text id, const At &at) {
        return change(townclock_place, id.chars, at);
    }
    Result<> give(Text id, Text to) {
        return change(townclock_give, id.chars, to.chars);
    }
    Result<Names> inventory(Text id) const & {
        return list<Names>(townclock_inventory, id.chars);
    }
    void inventory(Text) const && = delete;

    // Observers.
    Result<> observe(Text id, const Observer &observer) {
        return change(townclock_observe, id.chars, &observer);
    }
    Result<> unobserve(Text id) {
        return change(townclock_unobserve, id.chars);
    }
    Result<> follow(Text npc, bool is_followed = true) {
        return change(townclock_follow, npc.chars, is_followed);
    }
    Result<> space_puppets(bool is_spaced = true) {
        return change(townclock_space_puppets, is_spaced);
    }

    // Saves.
    Result<uint64_t> hash() const {
        return one<uint64_t>(townclock_hash);
    }
    Result<> start_recording() {
        return change(townclock_start_recording);
    }
};

} // namespace detail
} // namespace townclock

#endif
