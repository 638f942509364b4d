#include "pipeline/view.h"

#include "pipeline/varyings.h"
#include "pipeline/vertex_light.h"
#include "raster/depth_stencil.h"

namespace tehon {
namespace {

/// One thread's turn at the list: several small draws whole, or some batches of a large one.
struct Stretch {
    int first_draw, end_draw;
    size_t first_batch, end_batch;
};

/// A draw costs about as much as this many triangles, before any of its own.
constexpr size_t kDrawTriangles = 32;

size_t work_of(const DrawList& list, const Draw& draw) {
    return draw.mesh < 0 ? 0 : kDrawTriangles + list.mesh_of(draw).mesh->triangles.size();
}

std::vector<Stretch> share_out(const DrawList& list, size_t total_work) {
    const size_t batches = max<size_t>(4, total_work / kBatchTriangles / 4096),
                 goal = batches * kBatchTriangles;
    std::vector<Stretch> stretches;
    size_t room = 0;
    for (int d = 0; d < int(list.draws.size()); ++d) {
        const size_t work = work_of(list, list.draws[size_t(d)]);
        if (work <= room && !stretches.empty()) {
            stretches.back().end_draw = d + 1;
            room -= work;
            continue;
        }
        for (size_t first = 0; first == 0 || kDrawTriangles + first * kBatchTriangles < work;
             first += batches)
            stretches.push_back({d, d + 1, first, first + batches});
        room = goal - min(work, goal);
    }
    return stretches;
}

bool are_drawn_alike(const Pass& a, const Pass& b) {
    return (&a == &b && !a.fragment.marches) ||
           (a.is_plain() && b.is_plain() && a.fragment.brings_fog == b.fragment.brings_fog);
}

/// Calls `visit` with the ScreenTriangles of these lanes. The others repeat the first.
template <class Visit>
TEHON_INLINE auto with_triangles(Bin bin, Int triangle, Mask lanes, const Visit& visit) {
    const int first = triangle[first_lane(lanes)];
    if (none(lanes & (triangle != first))) return visit(OneTriangle{*bin[size_t(first)]});
    triangle = select(lanes, triangle, first);
    ManyTriangles many;
    for (int lane = 0; lane < kLanes; ++lane) many.triangles[size_t(lane)] = bin[size_t(triangle[lane])];
    return visit(many);
}

/// The texture coordinates, and the extras of meshes that have them.
template <class Reader>
TEHON_INLINE void read_coordinates(const Barycentrics& at, const Reader& corners, const Triangles& t,
                                   bool needs_gradients, Surface& surface) {
    Gradient change;
    if (needs_gradients) change = at.gradient();
    const Gradient* gradient = needs_gradients ? &change : nullptr;
    interpolate_coordinates(t.uvs, at.weights, gradient, surface);
    const Mask has_extras = (at.tag & DrawTag::kHasExtras) != 0;
    if (any(has_extras)) interpolate_extras(corners.extras(), at.weights, gradient, has_extras, surface);
}

}  // namespace

View::View(const DrawList& of_list, const Eye& from_eye, const SurfaceReader& surfaces,
           const BakedLight* baked)
    : list(of_list),
      eye(from_eye),
      surfaces_(surfaces),
      tiles_(eye.viewport.region),
      lights_vertices_(list.any_pass([](const Pass& pass) { return pass.vertex.lights(); })),
      filters_lightmaps_(surfaces.traits().has_textures &&
                         std::ranges::any_of(list.scene.objects, &Object::is_self_lit)) {
    const std::vector<Draw>& draws = list.draws;
    for (size_t d = 0; d < draws.size(); ++d) {
        if (draws[d].mesh < 0) draws_without_mesh_.push_back(int(d));
        if (d + 1 == draws.size() || !are_drawn_alike(list.pass_of(draws[d]), list.pass_of(draws[d + 1])))
            run_ends_.push_back(int(d) + 1);
    }
    run_vertex_stages(baked);
}

void View::run_vertex_stages(const BakedLight* baked) {
    size_t total_work = 0;
    for (const Draw& draw : list.draws) total_work += work_of(list, draw);
    const std::vector<Stretch> stretches = share_out(list, total_work);
    std::vector<std::span<const Touch>> touches(stretches.size());
    parallel_for(stretches.size(), [&](size_t i) {
        const Stretch& stretch = stretches[i];
        TriangleSetup& setup = setups_.local(eye.viewport, total_work / size_t(thread_count()));
        for (int draw = stretch.first_draw; draw < stretch.end_draw; ++draw) {
            if (list.draws[size_t(draw)].mesh >= 0)
                VertexStage(list, draw, eye, surfaces_.traits(), baked)
                    .run(stretch.first_batch, stretch.end_batch, setup);
        }
        touches[i] = setup.take_touches();
    });
    bins_ = TileBins(tiles_.size(), touches);
}

void View::runs_in(const Tile& tile, std::vector<DrawRun>& runs) const {
    runs.clear();
    const Bin bin = bin_of(tile);
    const auto draw_of = [](const ScreenTriangle* triangle) { return triangle->tag() >> DrawTag::kBits; };
    const auto add = [&](int draw, size_t begin, size_t end) {
        runs.push_back(
            {&list.draws[size_t(draw)], &list.pass_of(list.draws[size_t(draw)]), {bin, begin, end}});
    };
    for (size_t begin = 0; begin < bin.size(); begin = runs.back().triangles.end) {
        const int draw = draw_of(bin[begin]), end_draw = *std::ranges::upper_bound(run_ends_, draw);
        add(draw, begin,
            draw_of(bin.back()) < end_draw
                ? bin.size()
                : size_t(std::ranges::lower_bound(bin.subspan(begin), end_draw, {}, draw_of) - bin.begin()));
    }
    for (const int draw : draws_without_mesh_) add(draw, 0, 0);
    if (!draws_without_mesh_.empty()) std::ranges::sort(runs, {}, &DrawRun::draw);
}

template <class ScreenTriangles>
TEHON_INLINE Vec2 View::interpolate(const ScreenTriangles& triangles, Mask lanes, Fragment& fragment) const {
    const GeometryTraits& traits = surfaces_.traits();
    const Barycentrics at(triangles, fragment.pixel);
    const Int draw = at.tag >> DrawTag::kBits;
    const Vec4 drawn = all(draw == draw[0]) ? load_rows(as_row(list.draws[size_t(draw[0])]))
                                            : load_rows(rows_at(list.draws.data(), draw));
    fragment.pass = bits_as<Int>(drawn.xyz.y);
    fragment.mark = bits_as<Int>(drawn.xyz.z);

    Triangles t;
    t.instance = bits_as<Int>(drawn.xyz.x);
    t.index = at.triangle;
    bool needs_gradients = filters_lightmaps_;
    for_each_distinct(fragment.pass, true, [&](int pass, Mask same) {
        const int material = list.passes[pass].material;
        assign(same, t.material, material);
        needs_gradients |= list.scene.materials[size_t(material)].is_textured;
    });
    const Varyings::Reader corners(triangles);
    corners.shape(t);
    t.front_normal = t.normals[0];
    if (traits.needs_faces())
        static_cast<Face&>(t) =
            face_of(t.positions, select((at.tag & DrawTag::kIsMirrored) != 0, Float(-1), 1));
    if (traits.casts_rays) t.placement_error = surfaces_.placement_errors(t.instance);
    interpolate_shape(traits, t, at.weights, lanes, at.is_front, 0, fragment.surface);
    read_coordinates(at, corners, t, needs_gradients, fragment.surface);

    if (!lights_vertices_) return at.weights;
    for_each_distinct(fragment.pass << 1 | keep((at.tag & DrawTag::kHasExtras) != 0, Int(1)), lanes,
                      [&](int layout, Mask same) {
                          const VertexProgram& program = list.passes[layout >> 1].vertex;
                          if (program.lights())
                              interpolate_light(program, corners.light((layout & 1) != 0), at.weights, same,
                                                fragment);
                      });
    return at.weights;
}

Vec2 View::interpolate(Bin bin, Int triangle, Mask lanes, Fragment& fragment) const {
    return with_triangles(bin, triangle, lanes,
                          [&](const auto& triangles) { return interpolate(triangles, lanes, fragment); });
}

void View::cut_out(Bin bin, const Tile& tile, const Material& material, Coverage& coverage) const {
    Surface surface;
    with_triangles(bin, coverage.triangle, coverage.lanes(), [&](const auto& triangles) {
        const Pixels pixels = tile.pixels_of(coverage.packet);
        const Varyings::Reader corners(triangles);
        Triangles t;
        corners.shape(t);
        read_coordinates(Barycentrics(triangles, pixels), corners, t, material.is_textured, surface);
    });
    coverage.samples =
        keep(material.base_color(surface.coordinates, surface.vertex_color).w >= material.alpha_cutoff,
             coverage.samples);
}

void View::test_unshaded(const DrawRun& run, const Tile& tile, SampleBuffer& buffer,
                         std::vector<Coverage>& scratch) const {
    const Pass& pass = *run.pass;
    const bool tests_early = allows_early_test(pass.state);
    scratch.clear();
    buffer.collect(run.triangles, tests_early, scratch);
    for (Coverage& coverage : scratch) {
        if (pass.fragment.cuts_out) {
            if (tests_early) buffer.test_early(coverage);
            if (none(coverage.lanes())) continue;
            cut_out(run.triangles.bin, tile, list.scene.materials[size_t(pass.material)], coverage);
        }
        buffer.test(pass.state, coverage);
        if (pass.state.color_mask != 0) buffer.set_owner(coverage, coverage.triangle);
    }
}

}  // namespace tehon
