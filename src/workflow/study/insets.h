#pragma once

#include "compare/comparison.h"

namespace tehon {
/// A figure that enlarges one patch of a truth and of each variant, with the variants' errors on one scale.
/// The patch is where the first variant's error is greatest.
class Insets {
public:
    explicit Insets(std::string title) : title_(std::move(title)) {}

    void add(const std::string& name, const Comparison& against_truth);
    std::string svg() const;

private:
    void add_truth(const Comparison& comparison);
    void add_cell(const std::string& name, const std::string& picture, const std::string& error);

    std::string title_;
    Rect patch_;
    std::string overview_, cells_;
    int cell_count_ = 0, left_out_ = 0;
};
}  // namespace tehon
