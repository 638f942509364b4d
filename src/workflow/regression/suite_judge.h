// Finds each case's captures and golden, and judges them. `check` reports what it finds, and `accept` acts on
// it.
#pragma once

#include "workflow/jobs/stamp.h"
#include "workflow/regression/accepted_pictures.h"
#include "workflow/regression/case_commands.h"
#include "workflow/regression/verdict.h"

namespace tehon {

struct CaseJudgement {
    Verdict verdict;
    Path golden, capture;  ///< Each is empty if there is none.
    CompareRequest request;
    /// Against the golden. Nothing if they could not be compared.
    std::optional<Comparison> comparison;
    /// Only for a capture that fails against a golden which is up to date.
    std::optional<AcceptedPictures> accepted;
    /// Against an accepted picture, if the verdict is that one's.
    std::optional<Comparison> nearer_comparison;

    /// No limit and no approval lets a NaN through, or makes up for an old golden.
    bool could_pass() const {
        return comparison && comparison->tally.non_finite == 0 && !verdict.golden_is_out_of_date;
    }
};

class SuiteJudge {
public:
    /// `suite` holds the cases that were chosen.
    SuiteJudge(const Suite& suite, SuiteFolders folders);

    /// Fails if one of these files is something that judging reads.
    void refuse_outputs(std::span<const Path> outputs) const;

    Node tolerance_of(const Case& item) const;
    /// One with an empty path stands for a capture that is missing.
    std::vector<FoundPicture> captures_of(const Case& item) const;
    /// Whatever is wrong with the files becomes a failure.
    CaseJudgement judge(const Case& item, const FoundPicture& capture);

    const SuiteFolders& folders() const { return folders_; }

    std::vector<std::string> warnings;

private:
    std::optional<FoundPicture> golden_for(const Case& item, const FoundPicture& capture) const;
    void compare(const Case& item, const FoundPicture& capture, CaseJudgement& judgement) const;

    const Suite& suite_;
    SuiteFolders folders_;
    Suite whole_suite_;
    PictureFolder goldens_, captures_;
    /// Whether captures of no platform may be taken as those of the one platform that is checked.
    bool takes_general_captures_ = false;
    bool captures_name_the_platform_ = false;
    Stamps stamps_;
};

}  // namespace tehon
