// Lanes of doubles, for the few steps that floats cannot do exactly.
#pragma once

#include "math/lanes.h"

namespace tehon {

/// As many lanes as a Float has, in two registers.
class Double {
public:
    TEHON_INLINE Double(double value) : low_(hn::Set(Tag(), value)), high_(low_) {}
    template <class T>
    TEHON_INLINE explicit Double(Lanes<T> narrow)
        : low_(hn::PromoteTo(Tag(), hn::LowerHalf(Half<T>(), narrow.raw))),
          high_(hn::PromoteTo(Tag(), hn::UpperHalf(Half<T>(), narrow.raw))) {}

    TEHON_INLINE friend Double operator+(Double a, Double b) { return {a.low_ + b.low_, a.high_ + b.high_}; }
    TEHON_INLINE friend Double operator-(Double a, Double b) { return {a.low_ - b.low_, a.high_ - b.high_}; }
    TEHON_INLINE friend Double operator*(Double a, Double b) { return {a.low_ * b.low_, a.high_ * b.high_}; }
    TEHON_INLINE friend Double operator/(Double a, Double b) { return {a.low_ / b.low_, a.high_ / b.high_}; }
    TEHON_INLINE friend Double floor(Double a) { return {hn::Floor(a.low_), hn::Floor(a.high_)}; }
    TEHON_INLINE friend Double clamp(Double a, double low, double high) {
        const Register least = hn::Set(Tag(), low), most = hn::Set(Tag(), high);
        return {hn::Clamp(a.low_, least, most), hn::Clamp(a.high_, least, most)};
    }

    /// To the nearest float, or to an integer toward zero.
    template <class T>
    TEHON_INLINE Lanes<T> as() const {
        return hn::Combine(LaneTag<T>(), hn::DemoteTo(Half<T>(), high_), hn::DemoteTo(Half<T>(), low_));
    }

private:
    using Tag = LaneTag<double>;
    using Register = hn::Vec<Tag>;
    template <class T>
    using Half = hn::Half<LaneTag<T>>;

    TEHON_INLINE Double(Register low, Register high) : low_(low), high_(high) {}

    Register low_, high_;
};

}  // namespace tehon
