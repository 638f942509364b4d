// The boundary to OpenImageIO, which lives in a module of its own.
#pragma once

#include "image/image.h"

namespace tehon {

/// What a file format can hold.
struct ImageFormat {
    bool floats = false;  ///< Else it holds display values in 8 bits.
    bool alpha = false;
    bool layers = false;
};

class Codecs {
public:
    virtual ~Codecs() = default;

    /// By the name's extension. Fails if we cannot write that format.
    virtual ImageFormat format_of(const std::string& name) const = 0;
    /// Values come as they are stored, integers scaled to [0, 1], with straight alpha.
    virtual Image decode(std::string_view bytes, const std::string& name) const = 0;
    /// The image must hold no more than its format can. Equal images give equal bytes.
    virtual std::vector<unsigned char> encode(const Image& image, const std::string& name,
                                              bool compress) const = 0;
};

/// Loads the module when first called, which takes a tenth of a second or more.
const Codecs& codecs();

}  // namespace tehon
