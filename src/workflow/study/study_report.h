#pragma once

#include "workflow/study/study.h"

namespace tehon {
/// Each figure as SVG and PNG, and report.html.
void write_report(const Study& study, const Json& results, StudyFolder& folder);
}  // namespace tehon
