#pragma once

#include "compare/comparison.h"

namespace tehon {

/// Widens a tolerance until captures that are known to be good pass with half of each limit to spare.
class Calibration {
public:
    explicit Calibration(const Tolerance& start) : start_(start), proposed_(start) {}

    void include(const Comparison& good);

    /// What has to change, as the inside of a TOML inline table; empty if nothing does.
    std::string proposal() const;

private:
    Tolerance start_, proposed_;
};

}  // namespace tehon
