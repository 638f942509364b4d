#include "probes/encoding.h"

#include "image/color.h"

namespace tehon {

Sh encode_apv(const Sh& sh) {
    Sh encoded = sh;
    for (int i = 1; i < kShTerms; ++i) {
        for (int c = 0; c < 3; ++c) {
            encoded[i][c] =
                sh[0][c] == 0 ? 0.5f
                              : clamp(sh[i][c] / ((i < 4 ? 4 : 2 * kBand2Scale) * sh[0][c]) + 0.5f, 0.f, 1.f);
        }
    }
    return encoded;
}

Sh quantize_apv(const Sh& encoded) {
    Sh stored;
    for (int i = 0; i < kShTerms; ++i) {
        for (int c = 0; c < 3; ++c) {
            // Red's x term shares c0's texture. Bytes are floored, so a zero comes back slightly negative.
            const bool is_half = i == 0 || (i == 3 && c == 0);
            stored[i][c] =
                is_half ? round_to_half(min(encoded[i][c], 65504.f))[0] : floor(255 * encoded[i][c]) / 255;
        }
    }
    return stored;
}

}  // namespace tehon
