#include "load/scene_file/scene_reader.h"

namespace tehon {
namespace {

enum class RowOrigin { kTop, kBottom };

enum class ColorSpace { kLinear, kGamma };

/// The values of Precision, and one more.
enum class TargetFormat { kCanvas = int(Precision::kEightBit) + 1 };

}  // namespace

template <>
inline constexpr auto kNames<RowOrigin> = std::array{"top", "bottom"};

template <>
inline constexpr auto kNames<ColorSpace> = std::array{"linear", "gamma"};

template <>
inline constexpr auto kNames<TargetFormat> = std::array{"float", "half", "r11g11b10", "8-bit", "canvas"};

namespace {

void read_frame(Table& table, RenderSettings& settings) {
    if (table.has("size")) {
        const std::vector<int> size = table.integers("size", 2, 1, kMaxImageSide);
        settings.size = {size[0], size[1]};
    }
    table.resolve_to("size", fmt::format("[{}, {}]", settings.size.x, settings.size.y));
    const Rect whole{0, 0, settings.size.x, settings.size.y};
    if (whole.area() > kMaxImagePixels)
        table.refuse("size", fmt::format("is past the limit of {} pixels", kMaxImagePixels));
    settings.crop = whole;
    if (!table.has("crop")) return;
    const std::vector<int> crop = table.integers("crop", 4, 0, kMaxImageSide);
    settings.crop = {crop[0], crop[1], crop[2], crop[3]};
    if (settings.crop.empty() || settings.crop.within(whole) != settings.crop) {
        table.refuse("crop", fmt::format("must be x, y, width and height within the {}x{} picture",
                                         whole.width, whole.height));
    }
}

void read_sampling(Table& table, RenderSettings& settings) {
    if (table.has("noise_target")) settings.noise_target = table.number("noise_target", {}, kPositive);
    if (table.has("time_limit")) settings.time_limit_seconds = table.number("time_limit", {}, kPositive);
    const bool stops_itself = settings.noise_target || settings.time_limit_seconds;
    settings.samples =
        table.integer("samples", stops_itself ? kMaxSamples : settings.samples, 1, kMaxSamples);
    settings.term_samples = table.integer("term_samples", settings.term_samples, 1, kMaxSamples);
    settings.seed = uint32_t(table.integer("seed", 0, 0, std::numeric_limits<int>::max()));
    if (table.has("max_bounces")) settings.max_bounces = table.integer("max_bounces", {}, 0, 1'000'000);
    settings.filter = table.choice<PixelFilter>("filter", settings.filter);
    settings.filter_sigma = table.real("filter_sigma", settings.filter_sigma, {0, 100, true});

    const bool measures_noise = settings.noise_target || settings.wants(Aov::kVariance);
    settings.replicates = table.integer("replicates", measures_noise ? 8 : 1, measures_noise ? 2 : 1, 64);
    if (!std::has_single_bit(unsigned(settings.replicates)))
        table.refuse("replicates", "must be a power of two");
    if (measures_noise && settings.samples < 2)
        table.refuse("samples", "must be at least 2 for the noise to be measured");
}

bool applies(Term term, const Scene& scene) {
    switch (term) {
        case Term::kShadows: return !scene.lights.empty();
        case Term::kSdf: return scene.has_fields();
        case Term::kFog: return scene.fog.has_value();
        case Term::kReflections:
            return std::ranges::any_of(scene.materials, [](const Material& m) {
                return m.as<Pbr>() != nullptr || m.as_unity_lit() != nullptr || m.as<Custom>() != nullptr;
            });
        default: return true;
    }
}

}  // namespace

void read_render_settings(SceneReader& reader) {
    Table& table = reader.root.table("render");
    RenderSettings& settings = reader.scene.render;
    settings.mode = table.choice<Mode>("mode", settings.mode);
    read_frame(table, settings);
    for (const std::string& name : table.words("aov")) {
        const Aov aov = with_context(table.place_of("aov"), [&] { return from_name<Aov>(name); });
        if (!settings.wants(aov)) settings.aovs.push_back(aov);
    }
    read_sampling(table, settings);
    settings.msaa = table.integer("msaa", 1, 1, 8);
    if (!std::has_single_bit(unsigned(settings.msaa))) table.refuse("msaa", "must be 1, 2, 4 or 8");
    settings.bottom_origin = table.choice<RowOrigin>("row_origin", RowOrigin::kTop) == RowOrigin::kBottom;
    settings.subpixel_bits = table.integer("subpixel_bits", settings.subpixel_bits, 1, 8);
    settings.blend_order = table.choice<BlendOrder>("blend_order", settings.blend_order);
    const TargetFormat target = table.choice<TargetFormat>("target", TargetFormat(settings.target));
    settings.target = min(Precision(target), Precision::kEightBit);
    settings.reversed_z = table.boolean("reversed_z", true);
    // Light itself is linear, whatever the project's shaders do.
    settings.gamma = table.choice<ColorSpace>("color_space", ColorSpace::kLinear) == ColorSpace::kGamma &&
                     settings.mode == Mode::kShader;
    settings.output.display = {
        table.choice<DisplayTransform>("display",
                                       settings.gamma ? DisplayTransform::kRaw : DisplayTransform::kSrgb),
        table.real("exposure", 0, {-64, 64})};
    // Gamma-space shaders work on such bytes already.
    if (target == TargetFormat::kCanvas && !settings.gamma) settings.canvas = settings.output.display;
    settings.output.compression = table.choice<Compression>("compression", Compression::kNone);
    settings.output.half = table.boolean("half", false);
    settings.marks = table.boolean("marks", true);
    table.has("exact");
    table.check_all_read();
}

void read_exact_terms(SceneReader& reader) {
    Table& table = reader.root.table("render");
    Scene& scene = reader.scene;
    RenderSettings& settings = scene.render;
    for (const std::string& name : table.words("exact")) {
        if (name != "all") with_context(table.place_of("exact"), [&] { return from_name<Term>(name); });
        if (settings.mode == Mode::kPath)
            table.refuse("exact", "is for shader mode; in path mode everything is exact already");
        settings.sorts_each_ray |= name == "all";
        for (size_t i = 0; i < kNames<Term>.size(); ++i) {
            if (name != "all" && name != kNames<Term>[i]) continue;
            if (applies(Term(i), scene)) {
                settings.exact.insert(Term(i));
            } else if (name != "all") {
                reader.inputs.warn(
                    fmt::format("the scene has nothing for the exact term \"{}\" to change", name));
            }
        }
    }
    // A sampled picture has no render target. A canvas has been through the display's curve once.
    if (settings.is_sampled()) settings.canvas.reset();
    if (settings.canvas) settings.output.display = {};
    if (scene.fog && !scene.fog->medium && (settings.mode == Mode::kPath || settings.is_exact(Term::kFog))) {
        reader.root.table("fog").refuse("model",
                                        "accumulate has no physical meaning; for its ground truth, give the "
                                        "fog.scattering that it stands for");
    }
    if (scene.medium() != nullptr && scene.medium()->is_endless &&
        (settings.mode == Mode::kPath || settings.is_exact(Term::kFog))) {
        reader.root.table("fog").refuse(
            "bounds",
            "is needed for ground truth, or a range or a height_falloff: fog that ends only at "
            "the camera's far plane would dim the sun and the sky by however far that is");
    }
    if (scene.fog && scene.fog->has_own_buffer() && settings.is_exact(Term::kCoverage) &&
        !settings.is_exact(Term::kFog)) {
        table.refuse(
            "exact",
            "coverage has no fog buffer to reduce or blur; make the fog exact too, or leave those out");
    }
    for (const Aov aov : settings.aovs) {
        if (aov >= Aov::kFogBuffer && !scene.fog) table.refuse("aov", name_of(aov) + " needs fog");
        if (aov >= Aov::kBrickLevel && aov <= Aov::kLeak &&
            (!scene.probes.has_volume() || settings.is_exact(Term::kProbes)))
            table.refuse("aov", name_of(aov) + " needs a probe volume");
        if (aov >= kFirstShaderAov && settings.is_sampled())
            table.refuse("aov", name_of(aov) + " needs shader mode, without exact coverage");
    }
    if (settings.wants(Aov::kVariance) && !settings.is_sampled()) {
        table.refuse("aov", "variance needs a sampled picture: path mode, or exact coverage");
    }
}

}  // namespace tehon
