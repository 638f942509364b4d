#include "workflow/regression/accepted_pictures.h"

#include "image/crop.h"
#include "image/image_file.h"

namespace tehon {
namespace {

constexpr const char* kRecordExtension = ".golden";

Path acceptance_record(const Path& picture) { return Path(picture) += kRecordExtension; }

bool is_mark(const std::string& channel) { return channel.starts_with("marks."); }

/// Of the pixels, so that the same picture may be rendered again, compressed or marked otherwise.
std::string golden_identity(const Path& golden) {
    const Image image = read_image(golden);
    std::map<std::string, int> by_name;
    for (const std::string& name : image.channels()) {
        if (!is_mark(name)) by_name[name] = image.find(name).value();
    }
    const Display display = display_of(image);
    Hasher hasher;
    hasher.add(fmt::format("{}x{} {} {}", image.width(), image.height(), name_of(display.transform),
                           display.exposure_stops));
    for (const auto& [name, channel] : by_name) {
        hasher.add(name);
        hasher.add(
            {reinterpret_cast<const char*>(image.plane(channel)), image.pixel_count() * sizeof(float)});
    }
    return fmt::format("{:016x}", hasher.value());
}

/// Playwright's suffix, or else the folders, such as Unity's for each graphics API.
std::string platform_of_capture(const Case& item, const FoundPicture& capture) {
    const std::string platform = lowercase(item.platform);
    std::vector<std::string> words;
    if (!platform.empty() && !FoundPicture{{}, capture.suffix}.belongs_to(platform))
        words.push_back(platform);
    if (!capture.suffix.empty()) words.push_back(capture.suffix);
    for (const Path& step : capture.suffix.empty() ? capture.path.parent_path() : Path()) {
        std::string word = lowercase(step.string());
        // Playwright gives each retry of a test a folder of its own.
        const size_t retry = word.rfind("-retry");
        if (retry != std::string::npos &&
            word.find_first_not_of("0123456789", retry + 6) == std::string::npos)
            word.resize(retry);
        if (word != platform) words.push_back(word);
    }
    return playwright_name(join(words, "-"));
}

/// The first is STEM, and those after it STEM.2 and so on.
bool is_numbered_from(const std::string& name, const std::string& stem) {
    return name == stem || (name.starts_with(stem + ".") &&
                            name.find_first_not_of("0123456789", stem.size() + 1) == std::string::npos);
}

/// The golden's size, marks and metadata, with the accepted picture's colours and its precision.
Image with_colors_of(const Image& golden, const Image& accepted, const std::string& layer) {
    const Crop own = crop_of(golden).value_or(Crop{golden.rect(), golden.rect()}),
               other = crop_of(accepted).value_or(Crop{accepted.rect(), accepted.rect()});
    if (own.frame != other.frame && golden.rect() != accepted.rect()) fail("is not the size of its golden");
    const Rect placed = own.frame == other.frame ? other.part : own.part, shared = placed.within(own.part);

    Image standard = accepted.blank(golden.width(), golden.height(), {});
    standard.metadata = golden.metadata;
    const auto take = [&](int channel, const std::string& name) {
        const int to = standard.add_channel(name);
        std::fill_n(standard.plane(to), standard.pixel_count(), 0.f);
        for (int y = shared.y; y < shared.bottom(); ++y) {
            std::copy_n(accepted.row(channel, y - placed.y) + (shared.x - placed.x), shared.width,
                        standard.row(to, y - own.part.y) + (shared.x - own.part.x));
        }
    };
    // A capture of one layer usually holds it as its colour.
    const std::array<int, 3> colors = accepted.color_channels(accepted.find_layer(layer) ? layer : "");
    for (size_t c = 0; c < 3; ++c) take(colors[c], (layer.empty() ? "" : layer + ".") + "RGB"[c]);
    // Engines leave anything in alpha, so it counts only if the golden has a use for it.
    if (const auto alpha = accepted.alpha_channel(); alpha && golden.has_transparency()) take(*alpha, "A");
    if (!layer.empty() && fourth_channel(golden, layer)) {
        const auto fourth =
            accepted.find_layer(layer) ? fourth_channel(accepted, layer) : accepted.alpha_channel();
        if (fourth) take(*fourth, layer + ".A");
    }
    for (const std::string& name : golden.channels()) {
        if (is_mark(name))
            standard.add_channel(name, golden.extract(golden.rect(), {golden.find(name).value()}).release(0));
    }
    return standard;
}

}  // namespace

Path accepted_folder(const Path& golden) { return Path(golden).replace_extension(kAcceptedExtension); }

AcceptedPictures::AcceptedPictures(const Path& golden, const Case& item, const FoundPicture& capture)
    : golden_(golden), stem_(item.name) {
    if (const std::string platform = platform_of_capture(item, capture); !platform.empty())
        stem_ += "-" + platform;
    if (!std::filesystem::is_directory(accepted_folder(golden))) return;
    std::set<Path> pictures;
    for (const auto& entry : std::filesystem::directory_iterator(accepted_folder(golden))) {
        const Path& path = entry.path();
        if (is_numbered_from(path.stem().string(), stem_) && std::filesystem::exists(acceptance_record(path)))
            pictures.insert(path);
    }
    const std::string identity = pictures.empty() ? "" : golden_identity(golden);
    for (const Path& picture : pictures) {
        const Path record = acceptance_record(picture);
        (trim(as_text(read_bytes(record), record)) == identity ? valid : lapsed).push_back(picture);
    }
}

Comparison AcceptedPictures::compare(const Path& picture, const Path& capture,
                                     const CompareRequest& request) const {
    Image standard = with_context(picture.string(), [&] {
        return with_colors_of(read_image(golden_), read_image(picture), request.options.selection.layer);
    });
    CompareOptions options = request.options;
    const Image mask = request.mask ? read_image(*request.mask) : Image();
    if (request.mask) options.selection.mask = &mask;
    return with_context(fmt::format("{} and {}", picture.string(), capture.string()),
                        [&] { return compare_images(std::move(standard), read_image(capture), options); });
}

Path AcceptedPictures::add(const Path& capture) const {
    const std::string bytes = read_bytes(capture), identity = golden_identity(golden_);
    const Path folder = accepted_folder(golden_);
    Path picture = folder / (stem_ + extension_of(capture));
    for (int number = 2; std::filesystem::exists(picture) && std::ranges::count(lapsed, picture) == 0;
         ++number)
        picture = folder / fmt::format("{}.{}{}", stem_, number, extension_of(capture));
    make_folders(folder);
    write_file(picture, bytes);
    write_file(acceptance_record(picture), identity + "\n");
    for (const Path& old : lapsed) {
        if (old == picture) continue;
        remove_file(old);
        remove_file(acceptance_record(old));
    }
    return picture;
}

}  // namespace tehon
