// Approves the captures of a suite that fail, so that they pass from now on.
#pragma once

#include "workflow/json.h"
#include "workflow/regression/case_commands.h"

namespace tehon {

struct Acceptance {
    enum class State { kAccepted, kPasses, kRefused };

    std::string name;
    State state;
    Path picture;        ///< Where it is kept, if it was accepted.
    std::string reason;  ///< Why it failed.
};

template <>
inline constexpr auto kNames<Acceptance::State> = std::array{"accepted", "passes", "refused"};

struct AcceptOutcome {
    std::vector<Acceptance> cases;
    std::vector<std::string> warnings;

    size_t count(Acceptance::State state) const {
        return size_t(std::ranges::count(cases, state, &Acceptance::state));
    }
};

/// A capture is refused if it is missing, is of another size, holds a NaN, or has no golden that is up to
/// date. If `only` names any captures, the others are left alone.
AcceptOutcome run_accept(const Suite& suite, const SuiteFolders& folders, std::span<const Path> only,
                         const std::function<void(const Acceptance&)>& finished);

Json to_json(const AcceptOutcome& outcome);

}  // namespace tehon
