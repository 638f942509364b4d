#include "workflow/reports/report_folder.h"

#include "base/file_writer.h"
#include "base/parallel.h"
#include "workflow/escape.h"
#include "workflow/reports/report_values.h"

namespace tehon {
namespace {

size_t bytes_in_page(size_t size) { return (size + 2) / 3 * 4; }

bool is_attachment_name(const Path& file) {
    const std::string stem = file.stem().string();
    static const std::set<std::string> kExtensions = {".png", ".jpg", ".js", ".css"};
    return stem.size() == 22 && stem.starts_with("tehon-") &&
           stem.find_first_not_of("0123456789abcdef", 6) == std::string::npos &&
           kExtensions.contains(file.extension().string());
}

}  // namespace

ReportFolder::ReportFolder(const Path& page) : path_(page.parent_path() / page.stem().concat("_files")) {}

std::string ReportFolder::url_of(const Path& file) const {
    return url_step(path_.filename().string()) + "/" + file.filename().string();
}

void ReportFolder::take(Attachment& attachment) const {
    if (attachment.bytes.empty()) return;
    const Path file =
        path_ / fmt::format("tehon-{:016x}{}", hash_bytes(attachment.bytes), attachment.extension);
    make_folders(path_);
    write_file(file, attachment.extension == ".js"
                         ? fmt::format("document.currentScript.values = \"{}\";\n", base64(attachment.bytes))
                         : attachment.bytes);
    attachment.url = url_of(file);
    std::string().swap(attachment.bytes);
}

void ReportFolder::keep_only(const std::set<std::string>& urls) const {
    if (!std::filesystem::is_directory(path_)) return;
    bool removed_any = false;
    for (const auto& entry : std::filesystem::directory_iterator(path_)) {
        if (is_attachment_name(entry.path()) && !urls.contains(url_of(entry.path())))
            removed_any |= std::filesystem::remove(entry.path());
    }
    if (removed_any && std::filesystem::is_empty(path_)) std::filesystem::remove(path_);
}

bool round_to_fit(std::span<Exhibit* const> exhibits, size_t room) {
    struct Choice {
        Exhibit* exhibit;
        size_t size;
        std::optional<Attachment> rounded;
        int bits = 0;
    };
    std::vector<Choice> choices;
    size_t total = 0;
    for (Exhibit* exhibit : exhibits)
        total += choices.emplace_back(Choice{exhibit, bytes_in_page(exhibit->values.size)}).size;
    std::ranges::stable_sort(choices, std::greater(), &Choice::size);

    const auto exact_total = double(total);
    for (const int bits : {16, 13, 10, 8, 6}) {
        if (total <= room) break;
        // Smooth pictures shrink the most, by about this, and a step that could not fit is not worth its
        // time.
        if (exact_total * std::pow((bits + 1.0) / (kFloatMantissaBits + 1), 3) > double(room)) continue;
        std::vector<std::optional<Attachment>> rounded(choices.size());
        parallel_for(choices.size(),
                     [&](size_t i) { rounded[i] = choices[i].exhibit->values_rounded_to(bits); });
        for (size_t i = 0; i < choices.size() && total > room; ++i) {
            // Flat pictures gain too little to be worth their digits.
            if (!rounded[i] || bytes_in_page(rounded[i]->size) + room / 2000 > choices[i].size) continue;
            total -= choices[i].size;
            choices[i] = {choices[i].exhibit, bytes_in_page(rounded[i]->size), std::move(rounded[i]), bits};
            total += choices[i].size;
        }
    }
    if (total > room) return false;
    for (Choice& choice : choices) {
        if (choice.rounded) choice.exhibit->take_rounded_values(std::move(*choice.rounded), choice.bits);
    }
    return true;
}

void make_room(std::span<Exhibit* const> exhibits, size_t room, const ReportFolder& folder) {
    size_t picture_bytes = 0, value_bytes = 0;
    for (Exhibit* exhibit : exhibits) {
        for (const Attachment* picture : exhibit->pictures()) picture_bytes += bytes_in_page(picture->size);
        value_bytes += exhibit->values.size;
    }
    const bool pictures_fit = picture_bytes <= room;
    if (pictures_fit && value_bytes <= kMostHeldBytes && round_to_fit(exhibits, room - picture_bytes)) return;
    for (Exhibit* exhibit : exhibits) {
        folder.take(exhibit->values);
        if (pictures_fit) continue;
        for (Attachment* picture : exhibit->pictures()) folder.take(*picture);
    }
}

}  // namespace tehon
