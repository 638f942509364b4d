// Captures that someone has approved, though they differ from their golden. Those for golden/a.exr are such
// as golden/a.accepted/a-chromium-linux.png, each beside a `.golden` file that says which golden it was
// approved for.
#pragma once

#include "workflow/regression/compare_job.h"
#include "workflow/regression/picture_folder.h"

namespace tehon {

Path accepted_folder(const Path& golden);

/// The pictures of one case on one platform.
class AcceptedPictures {
public:
    /// The platform is the case's, and whatever tells `capture` from the case's other captures.
    AcceptedPictures(const Path& golden, const Case& item, const FoundPicture& capture);

    /// Those that were accepted for the golden's pixels as they are now, and the others.
    std::vector<Path> valid, lapsed;

    /// With the picture in the place of the golden's colours. The marks and the display stay the golden's.
    Comparison compare(const Path& picture, const Path& capture, const CompareRequest& request) const;

    /// Copies the capture in, and returns its new name. The lapsed pictures go.
    Path add(const Path& capture) const;

private:
    Path golden_;
    std::string stem_;
};

}  // namespace tehon
