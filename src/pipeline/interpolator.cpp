#include "pipeline/interpolator.h"

#include "pipeline/aovs.h"
#include "pipeline/varyings.h"
#include "pipeline/vertex_light.h"
#include "raster/depth_stencil.h"

namespace tehon {
namespace {

/// A tile of very many triangles starts afresh at this many packets, which are then still in the cache.
constexpr size_t kMostPackets = 256;

}  // namespace

Interpolator::Interpolator(const View& view, const SurfaceReader& surfaces) : view_(view), surfaces_(surfaces) {
    const Scene& scene = view.list.scene;
    const bool has_lightmaps = std::ranges::any_of(scene.objects, &Object::is_self_lit);
    const bool all_need_coordinates = has_lightmaps || logs_terms(scene.render) || scene.render.wants(Aov::kUv);
    for (const Pass& pass : view.list.passes.all()) {
        const Material& material = scene.materials[size_t(pass.material)];
        const bool filters = material.is_textured || (has_lightmaps && surfaces.traits().has_textures);
        needs_.push_back((filters || all_need_coordinates || material.as<Custom>() != nullptr ? kCoordinates : 0) |
                         (filters ? kGradients : 0) | (pass.vertex.lights() ? kLight : 0));
        materials_.push_back(pass.material);
    }
}

void Interpolator::start(const Tile& tile) {
    tile_ = tile;
    bin_ = view_.bin_of(tile);
    fetched_.assign(packets_for(bin_.size()), nullptr);
    packets_in_use_ = 0;
}

const Interpolator::TrianglePacket& Interpolator::fetch(int number) {
    if (packets_in_use_ == packets_.size()) packets_.push_back(std::make_unique<TrianglePacket>());
    TrianglePacket& packet = *packets_[packets_in_use_++];
    fetched_[size_t(number)] = &packet;

    std::array<const ScreenTriangle*, kLanes> triangles;
    for (size_t lane = 0; lane < kLanes; ++lane) triangles[lane] = bin_[min(size_t(number) * kLanes + lane, bin_.size() - 1)];
    const auto rows_of = [&](const auto& offset_in) {
        RowPointers rows;
        for (size_t lane = 0; lane < kLanes; ++lane) rows[lane] = triangles[lane]->row_at(offset_in(*triangles[lane]));
        return rows;
    };
    const RowPointers records = rows_of([](const ScreenTriangle& /*t*/) { return uint16_t{0}; });
    const ScreenCorners corners([&](int c) { return load_rows(records, 4 * c); });
    packet.screen = {corners.position, {corners.inverse_w[0], corners.inverse_w[1], corners.inverse_w[2]}};

    const Vec4 last_row = load_rows(records, 12);
    const Int tag_and_side = bits_as<Int>(last_row.xyz.x), tag = tag_and_side >> 1;
    const Mask is_piece = (bits_as<Int>(last_row.w) >> 16) != 0, has_extras = (tag & DrawTag::kHasExtras) != 0;
    const Vec4 draw = load_rows(rows_at(view_.list.draws.data(), tag >> DrawTag::kBits));
    TrianglePacket::Header& header = packet.header;
    header = {(tag_and_side & kFront) | keep(is_piece, Int(kPiece)) | keep(has_extras, Int(kExtras)),
              bits_as<Int>(draw.xyz.x), bits_as<Int>(last_row.xyz.y), 0, bits_as<Int>(draw.xyz.y), bits_as<Int>(draw.xyz.z)};
    for_each_distinct(header.pass, true, [&](int pass, Mask same) {
        assign(same, header.needs, header.needs | needs_[size_t(pass)]);
        assign(same, header.material, materials_[size_t(pass)]);
    });
    if (any(is_piece)) {
        const RowPointers pieces = rows_of([](const ScreenTriangle& t) { return t.piece; });
        const Vec4 ab = load_rows(pieces, 0), c = load_rows(pieces, 4);
        packet.pieces = {{{ab.xyz.x, ab.xyz.z, c.xyz.x}, {ab.xyz.y, ab.w, c.xyz.y}}};
    }

    for (size_t c = 0; c < 3; ++c) {
        const RowPointers vertices = rows_of([c](const ScreenTriangle& t) { return t.varyings[c]; });
        const Varyings::Reader vertex(vertices);
        vertex.shape(packet.shape.positions[c], packet.shape.normals[c], packet.uvs[c]);
        if (any(has_extras)) vertex.extras(packet.extras.colors[c], packet.extras.tangents[c], packet.extras.second_uvs[c]);
        if (any((header.needs & kLight) != 0)) packet.light[c] = vertex.light(has_extras);
    }
    if (surfaces_.traits().needs_faces())
        packet.face = face_of(packet.shape.positions, select((tag & DrawTag::kIsMirrored) != 0, Float(-1), 1));
    if (surfaces_.traits().casts_rays) packet.placement_error = surfaces_.placement_errors(header.instance);
    return packet;
}

TEHON_INLINE Interpolator::Lookup Interpolator::look_up(Int triangle, Mask lanes) {
    if (packets_in_use_ >= kMostPackets) [[unlikely]]
        start(tile_);
    return {triangle, lanes, [this](int number) -> const TrianglePacket& {
                const TrianglePacket* packet = fetched_[size_t(number)];
                return packet != nullptr ? *packet : fetch(number);
            }};
}

/// The texture coordinates, and the extras of meshes that have them.
TEHON_INLINE void Interpolator::read_coordinates(const Lookup& triangles, Int needs, const Barycentrics& at,
                                                 Surface& surface) const {
    const bool needs_gradients = any((needs & kGradients) != 0);
    Gradient change;
    if (needs_gradients) change = at.gradient();
    const Gradient* gradient = needs_gradients ? &change : nullptr;
    clear_extras(gradient, surface);
    if (any((needs & kCoordinates) != 0))
        interpolate_uv(triangles[&TrianglePacket::uvs], at.weights, gradient, 0, true, surface.coordinates);
    if (const Mask has_extras = (needs & kExtras) != 0; any(has_extras))
        interpolate_extras(triangles[&TrianglePacket::extras], at.weights, gradient, has_extras, surface);
}

Vec2 Interpolator::interpolate(Int triangle, Mask lanes, Fragment& fragment) {
    const GeometryTraits& traits = surfaces_.traits();
    const Lookup triangles = look_up(triangle, lanes);
    const TrianglePacket::Header header = triangles[&TrianglePacket::header];
    const Int needs = header.needs;
    Surface& s = fragment.surface;
    fragment.pass = header.pass;
    fragment.mark = header.mark;
    s.valid = lanes;
    s.front = (needs & kFront) != 0;
    s.instance = header.instance;
    s.triangle = header.triangle;
    s.material = header.material;

    const Mask is_piece = (needs & kPiece) != 0;
    PieceWeights pieces;
    if (any(is_piece)) pieces = triangles[&TrianglePacket::pieces];
    const Barycentrics at(triangles[&TrianglePacket::screen], fragment.pixel, is_piece, pieces);
    read_coordinates(triangles, needs, at, s);

    const auto [positions, normals] = triangles[&TrianglePacket::shape];
    const Face face = traits.needs_faces() ? triangles[&TrianglePacket::face] : Face{normals[0], 0};
    interpolate_shape(traits, positions, normals, face.front_normal, at.weights, s);
    if (traits.casts_rays)
        prepare_for_rays(traits, positions, normals, face, triangles[&TrianglePacket::placement_error], at.weights, 0, s);

    if (const Mask is_lit = lanes & ((needs & kLight) != 0); any(is_lit)) {
        const std::array<VertexLight, 3> light = triangles[&TrianglePacket::light];
        for_each_distinct(header.pass, is_lit, [&](int pass, Mask same) {
            interpolate_light(view_.list.passes[pass].vertex, light, at.weights, same, fragment);
        });
    }
    return at.weights;
}

void Interpolator::cut_out(const Material& material, Coverage& coverage) {
    const Lookup triangles = look_up(coverage.triangle, coverage.lanes());
    const Int needs = triangles[&TrianglePacket::header].needs;
    const Pixels pixels = tile_.pixels_of(coverage.packet);
    const PieceWeights pieces = triangles[&TrianglePacket::pieces];
    Surface surface;
    read_coordinates(triangles, needs, {triangles[&TrianglePacket::screen], pixels, (needs & kPiece) != 0, pieces}, surface);
    coverage.samples =
        keep(material.base_color(surface.coordinates, surface.vertex_color).w >= material.alpha_cutoff, coverage.samples);
}

void Interpolator::test_unshaded(const DrawRun& run, SampleBuffer& buffer) {
    const Pass& pass = *run.pass;
    const bool tests_early = allows_early_test(pass.state);
    coverages_.clear();
    buffer.collect(run.triangles, tests_early, coverages_);
    for (Coverage& coverage : coverages_) {
        if (pass.fragment.cuts_out) {
            if (tests_early) buffer.test_early(coverage);
            if (none(coverage.lanes())) continue;
            cut_out(view_.list.scene.materials[size_t(pass.material)], coverage);
        }
        buffer.test(pass.state, coverage);
        if (pass.state.color_mask != 0) buffer.set_owner(coverage, coverage.triangle);
    }
}

}  // namespace tehon
