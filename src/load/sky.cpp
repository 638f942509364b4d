// Finds a cube's faces in a picture, by its shape.
#include "load/sky.h"

#include "base/parallel.h"
#include "image/marks.h"
#include "scene/cube_map.h"

namespace tehon {
namespace {

struct CubeLayout {
    Vec2i grid;
    std::array<Vec2i, 6> cells;  ///< Of each face of a CubePoint.
    bool turns_last_face = false;
    /// OpenEXR's cube is a GPU's with z reversed, and its outermost texels are centred on the edges.
    bool is_openexr = false;
};

constexpr CubeLayout kStrip{{6, 1}, {{{0, 0}, {1, 0}, {2, 0}, {3, 0}, {4, 0}, {5, 0}}}};
constexpr CubeLayout kColumn{{1, 6}, {{{0, 0}, {0, 1}, {0, 2}, {0, 3}, {0, 4}, {0, 5}}}};
constexpr CubeLayout kOpenExrColumn{{1, 6}, {{{0, 0}, {0, 1}, {0, 2}, {0, 3}, {0, 5}, {0, 4}}}, false, true};
constexpr CubeLayout kWideCross{{4, 3}, {{{2, 1}, {0, 1}, {1, 0}, {1, 2}, {1, 1}, {3, 1}}}};
constexpr CubeLayout kTallCross{{3, 4}, {{{2, 1}, {0, 1}, {1, 0}, {1, 2}, {1, 1}, {1, 3}}}, true};

class CubeFaces {
public:
    CubeFaces(const Image& image, const CubeLayout& how)
        : layout(how), side(image.width() / how.grid.x), image_(image), colors_(image) {}

    bool fits() const {
        return image_.width() == side * layout.grid.x && image_.height() == side * layout.grid.y;
    }

    /// One step beyond an edge is the neighbouring face's texel, and beyond a corner the mean of three.
    Vec3f texel(int face, int x, int y) const {
        const int own_x = clamp(x, 0, side - 1), own_y = clamp(y, 0, side - 1);
        if (x == own_x && y == own_y) return stored(face, x, y);
        if (x != own_x && y != own_y)
            return (stored(face, own_x, own_y) + beyond(face, x, own_y) + beyond(face, own_x, y)) / 3;
        return beyond(face, x, y);
    }

    /// How badly the faces meet.
    double seams() const {
        double sum = 0;
        for (int face = 0; face < 6; ++face) {
            for (int i = 0; i < side; ++i) {
                sum += length(beyond(face, -1, i) - stored(face, 0, i)) +
                       length(beyond(face, side, i) - stored(face, side - 1, i)) +
                       length(beyond(face, i, -1) - stored(face, i, 0)) +
                       length(beyond(face, i, side) - stored(face, i, side - 1));
            }
        }
        return sum;
    }

    /// Whether the cells that hold no face are of one colour, but for a caption or a JPEG's ringing.
    bool has_blank_margins() const {
        size_t blank = 0, all = 0;
        for (int y = 0; y < image_.height(); ++y) {
            for (int x = 0; x < image_.width(); ++x) {
                if (std::ranges::count(layout.cells, Vec2i{x / side, y / side}) > 0) continue;
                ++all;
                blank += max_component(abs(at(x, y) - at(0, 0))) < 0.02f ? 1 : 0;
            }
        }
        return 5 * blank >= 4 * all;
    }

    Image with_borders() const {
        const int cell = side + 2;
        Image faces = image_.blank(6 * cell, cell, {"R", "G", "B"});
        parallel_for(size_t(cell), [&](size_t row) {
            for (int x = 0; x < faces.width(); ++x) {
                const Vec3f color = texel(x / cell, x % cell - 1, int(row) - 1);
                for (int c = 0; c < 3; ++c) faces.row(c, int(row))[x] = color[c];
            }
        });
        return faces;
    }

    const CubeLayout& layout;
    const int side;

private:
    Vec3f at(int x, int y) const { return colors_[size_t(y) * size_t(image_.width()) + size_t(x)]; }

    Vec3f stored(int face, int x, int y) const {
        const bool is_turned = layout.turns_last_face && face == 5;
        const Vec2i corner = layout.cells[size_t(face)] * side;
        return at(corner.x + (is_turned ? side - 1 - x : x), corner.y + (is_turned ? side - 1 - y : y));
    }

    Vec3f beyond(int face, int x, int y) const {
        const auto position = [&](int i) { return float(2 * i + 1) / float(side) - 1; };
        const auto index = [&](Float p) { return clamp(int((p[0] + 1) / 2 * float(side)), 0, side - 1); };
        const CubePoint point = CubePoint::toward(CubePoint{face, {position(x), position(y)}}.direction());
        return stored(point.face[0], index(point.position.x), index(point.position.y));
    }

    const Image& image_;
    ColorView colors_;
};

/// Null for a panorama.
const CubeLayout* cube_layout_of(const Image& image, const Path& path, Inputs& inputs) {
    if (CubeFaces(image, kStrip).fits()) return &kStrip;
    if (const CubeFaces column(image, kColumn); column.fits()) {
        // A column that does not say whose it is shows that by its seams: the two orders differ in two faces.
        const bool is_gpus = !image.metadata.contains(kCubeKey) &&
                             2 * column.seams() < CubeFaces(image, kOpenExrColumn).seams();
        return is_gpus ? &kColumn : &kOpenExrColumn;
    }
    if (image.metadata.contains(kCubeKey)) fail("it says that it is a cube, but is not six squares");
    for (const CubeLayout* layout : {&kWideCross, &kTallCross}) {
        const CubeFaces cross(image, *layout);
        if (!cross.fits()) continue;
        if (cross.has_blank_margins()) return layout;
        inputs.warn(fmt::format(
            "{}: has the shape of a cube's cross, but its corners are not blank, so it is read as a panorama",
            path.string()));
    }
    return nullptr;
}

/// A panorama's axes are a model's, and a GPU's cube is in Unity's, so that no convention sees it mirrored.
/// A DDS for Unreal is in the axes that it samples it in, with z up.
Matrix cube_from_panorama(const Image& image, const CubeLayout& layout, Convention convention) {
    if (layout.is_openexr) return Matrix::scaling({1, 1, -1});
    const bool is_unreals = convention == Convention::kUnreal && image.metadata.contains(kCubeKey);
    return axes_of(is_unreals ? Convention::kUnreal : Convention::kUnity).scene_from_model;
}

std::shared_ptr<const Texture> panorama_of(const std::shared_ptr<const CubeMap>& cube, int width) {
    const Environment sky{.color = Vec3f(1), .cube = cube};
    Image image(width, width / 2, {"R", "G", "B"});
    parallel_for(size_t(image.height()), [&](size_t y) {
        for (int x = 0; x < width; x += kLanes) {
            const Vec2 uv{(Float::iota() + (float(x) + 0.5f)) / float(width),
                          1 - (float(y) + 0.5f) / float(image.height())};
            store_colors(sky.radiance_at(uv), image, y * size_t(width) + size_t(x), (y + 1) * size_t(width));
        }
    });
    return std::make_shared<Texture>(image, Texture::Content::kData);
}

Environment read_sky(const Path& path, Convention convention, Inputs& inputs) {
    constexpr auto kContent = Texture::Content::kOpaqueColor;
    StoredPicture picture = inputs.picture(path, kContent);
    // No cube has this shape, and a panorama needs no copy in floats.
    if (const auto* bitmap = std::get_if<Bitmap>(&picture);
        bitmap != nullptr && bitmap->size.x == 2 * bitmap->size.y)
        return {.panorama = make_texture(std::move(picture), kContent, path.string())};
    Image image = as_image(std::move(picture));
    const CubeLayout* layout =
        with_context(path.string(), [&] { return cube_layout_of(image, path, inputs); });
    if (layout == nullptr) return {.panorama = make_texture(std::move(image), kContent, path.string())};

    with_context(path.string(), [&] { check_texels_are_finite(image); });
    const CubeFaces faces(image, *layout);
    Environment sky;
    sky.cube = std::make_shared<CubeMap>(CubeMap{std::make_shared<Texture>(faces.with_borders(), kContent),
                                                 float(faces.side - (layout->is_openexr ? 1 : 0)) / 2,
                                                 Affine(cube_from_panorama(image, *layout, convention))});
    // As fine as a face's texels on the horizon.
    sky.panorama = panorama_of(sky.cube, clamp(4 * faces.side, 256, 8192));
    return sky;
}

}  // namespace

void leave_sky_undecoded(Environment& environment, Cache& cache) {
    environment.panorama = in_gamma_space(environment.panorama);
    const std::shared_ptr<const CubeMap> cube = environment.cube;
    if (!cube || in_gamma_space(cube->faces) == cube->faces) return;
    environment.cube = std::make_shared<CubeMap>(
        CubeMap{in_gamma_space(cube->faces), cube->reach, cube->cube_from_panorama});
    environment.panorama = cache.get<Texture>(CacheKey("undecoded panorama").hold(cube), [&] {
        return panorama_of(environment.cube, environment.panorama->width());
    });
}

void load_sky(const FileReference& file, Convention convention, Inputs& inputs, Environment& environment) {
    const std::optional<Path> path = inputs.find(file);
    if (!path) return;
    const auto sky =
        inputs.cached<Environment>(fmt::format("sky {} {}", int(convention), path->string()), [&] {
            return with_context(file.place, [&] {
                return std::make_shared<Environment>(read_sky(*path, convention, inputs));
            });
        });
    environment.panorama = sky->panorama;
    environment.cube = sky->cube;
}

}  // namespace tehon
