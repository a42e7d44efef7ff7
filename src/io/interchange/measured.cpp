#include "io/interchange/measured.h"

#include <fmt/core.h>

#include <array>

#include "base/error.h"
#include "base/spelling.h"
#include "base/words.h"

namespace raywright::interchange {
namespace {

/// Mostly from Palik's "Handbook of optical constants of solids", averaged over the sRGB primaries.
constexpr auto kMetals = std::to_array<MeasuredMetal>({
    {"Ag", {0.155F, 0.117F, 0.138F}, {4.828F, 3.122F, 2.147F}},
    {"Al", {1.658F, 0.880F, 0.521F}, {9.224F, 6.270F, 4.837F}},
    {"AlAs", {3.605F, 3.233F, 2.216F}, {0.001F, 0.000F, 0.008F}},
    {"AlSb", {0.000F, 4.139F, 4.669F}, {0.000F, 0.094F, 1.301F}},
    {"Au", {0.143F, 0.375F, 1.442F}, {3.983F, 2.386F, 1.603F}},
    {"Be", {4.185F, 3.185F, 2.784F}, {3.835F, 3.010F, 2.869F}},
    {"Cr", {4.370F, 2.917F, 1.655F}, {5.207F, 4.231F, 3.755F}},
    {"CsI", {2.145F, 1.702F, 1.662F}, {0.000F, 0.000F, 0.000F}},
    {"Cu", {0.201F, 0.924F, 1.102F}, {3.913F, 2.453F, 2.142F}},
    {"Cu2O", {3.552F, 2.950F, 2.752F}, {0.114F, 0.194F, 0.606F}},
    {"CuO", {3.248F, 2.448F, 2.210F}, {0.521F, 0.570F, 0.722F}},
    {"Hg", {2.399F, 1.440F, 0.910F}, {6.328F, 4.372F, 3.422F}},
    {"HgTe", {4.779F, 3.231F, 2.660F}, {1.632F, 1.581F, 1.729F}},
    {"Ir", {3.086F, 2.082F, 1.618F}, {5.592F, 4.067F, 3.267F}},
    {"K", {0.064F, 0.046F, 0.038F}, {2.104F, 1.349F, 0.913F}},
    {"Li", {0.266F, 0.196F, 0.221F}, {3.540F, 2.311F, 1.669F}},
    {"MgO", {1.734F, 1.741F, 1.754F}, {0.000F, 0.000F, 0.000F}},
    {"Mo", {4.484F, 3.525F, 2.776F}, {4.111F, 3.421F, 3.151F}},
    {"Na", {0.060F, 0.056F, 0.062F}, {3.179F, 2.112F, 1.579F}},
    {"Nb", {3.420F, 2.790F, 2.396F}, {3.441F, 2.738F, 2.580F}},
    {"Ni", {2.367F, 1.663F, 1.467F}, {4.499F, 3.050F, 2.345F}},
    {"Rh", {2.586F, 1.860F, 1.554F}, {6.782F, 4.703F, 3.976F}},
    {"Se", {4.058F, 2.843F, 2.821F}, {0.754F, 0.638F, 0.522F}},
    {"SiC", {3.172F, 2.526F, 2.479F}, {0.000F, 0.000F, 0.000F}},
    {"SnTe", {4.524F, 1.982F, 1.282F}, {0.000F, 0.000F, 0.000F}},
    {"Ta", {2.063F, 2.393F, 2.628F}, {2.408F, 1.741F, 1.947F}},
    {"Te", {7.390F, 4.482F, 2.637F}, {3.256F, 3.527F, 3.292F}},
    {"ThF4", {1.831F, 1.442F, 1.388F}, {0.000F, 0.000F, 0.000F}},
    {"TiC", {3.701F, 2.837F, 2.582F}, {3.266F, 2.352F, 2.173F}},
    {"TiN", {1.648F, 1.151F, 1.380F}, {3.368F, 1.943F, 1.102F}},
    {"TiO2", {2.861F, 2.957F, 3.186F}, {0.000F, 0.000F, 0.001F}},
    {"VC", {3.658F, 2.753F, 2.533F}, {3.068F, 2.199F, 1.963F}},
    {"VN", {2.866F, 2.119F, 1.940F}, {3.032F, 2.056F, 1.616F}},
    {"V", {4.278F, 3.513F, 2.761F}, {3.491F, 2.889F, 3.112F}},
    {"W", {4.371F, 3.300F, 2.998F}, {3.501F, 2.605F, 2.273F}},
    {"a-C", {2.944F, 2.227F, 1.968F}, {0.887F, 0.799F, 0.815F}},
    {"d-C", {2.709F, 2.319F, 2.229F}, {0.000F, 0.000F, 0.000F}},
    {"CuZn", {0.418F, 0.520F, 1.123F}, {3.668F, 2.681F, 1.771F}},
});

/// Jensen et al. 2001, "A practical model for subsurface light transport"; and from the thirteenth on,
/// Narasimhan et al. 2006, "Acquiring scattering properties of participating media by dilution".
constexpr auto kMeasuredMedia = std::to_array<MeasuredMedium>({
    {"Apple", {2.29F, 2.39F, 1.97F}, {0.003F, 0.0034F, 0.046F}},
    {"Chicken1", {0.15F, 0.21F, 0.38F}, {0.015F, 0.077F, 0.19F}},
    {"Chicken2", {0.19F, 0.25F, 0.32F}, {0.018F, 0.088F, 0.2F}},
    {"Cream", {7.38F, 5.47F, 3.15F}, {0.0002F, 0.0028F, 0.0163F}},
    {"Ketchup", {0.18F, 0.07F, 0.03F}, {0.061F, 0.97F, 1.45F}},
    {"Marble", {2.19F, 2.62F, 3.0F}, {0.0021F, 0.0041F, 0.0071F}},
    {"Potato", {0.68F, 0.7F, 0.55F}, {0.0024F, 0.009F, 0.12F}},
    {"Skimmilk", {0.7F, 1.22F, 1.9F}, {0.0014F, 0.0025F, 0.0142F}},
    {"Skin1", {0.74F, 0.88F, 1.01F}, {0.032F, 0.17F, 0.48F}},
    {"Skin2", {1.09F, 1.59F, 1.79F}, {0.013F, 0.07F, 0.145F}},
    {"Spectralon", {11.6F, 20.4F, 14.9F}, {0.0F, 0.0F, 0.0F}},
    {"Wholemilk", {2.55F, 3.21F, 3.77F}, {0.0011F, 0.0024F, 0.014F}},
    {"Lowfat Milk", {0.892F, 1.51F, 2.53F}, {0.00287F, 0.00575F, 0.0115F}},
    {"Reduced Milk", {2.49F, 3.17F, 4.52F}, {0.00256F, 0.00511F, 0.0128F}},
    {"Regular Milk", {4.55F, 5.83F, 7.14F}, {0.00153F, 0.0046F, 0.0199F}},
    {"Espresso", {0.724F, 0.846F, 1.02F}, {4.8F, 6.58F, 8.85F}},
    {"Mint Mocha Coffee", {0.316F, 0.385F, 0.481F}, {3.77F, 5.82F, 7.82F}},
    {"Lowfat Soy Milk", {0.306F, 0.342F, 0.617F}, {0.00144F, 0.00719F, 0.0359F}},
    {"Regular Soy Milk", {0.592F, 0.739F, 1.47F}, {0.00192F, 0.00958F, 0.0652F}},
    {"Lowfat Chocolate Milk", {0.649F, 0.839F, 1.11F}, {0.0115F, 0.0368F, 0.156F}},
    {"Regular Chocolate Milk", {1.46F, 2.13F, 2.95F}, {0.0101F, 0.0431F, 0.144F}},
    {"Coke", {8.91e-05F, 8.37e-05F, 0.0F}, {0.1F, 0.165F, 0.247F}},
    {"Pepsi", {6.17e-05F, 4.26e-05F, 0.0F}, {0.0916F, 0.142F, 0.207F}},
    {"Sprite", {6.03e-06F, 6.41e-06F, 6.55e-06F}, {0.00189F, 0.00183F, 0.002F}},
    {"Gatorade", {0.00246F, 0.00301F, 0.00373F}, {0.0248F, 0.0193F, 0.00888F}},
    {"Chardonnay", {1.8e-05F, 1.38e-05F, 1.2e-05F}, {0.0108F, 0.0119F, 0.024F}},
    {"White Zinfandel", {1.75e-05F, 1.91e-05F, 1.29e-05F}, {0.0121F, 0.0162F, 0.0198F}},
    {"Merlot", {2.11e-05F, 0.0F, 0.0F}, {0.116F, 0.252F, 0.294F}},
    {"Budweiser Beer", {2.44e-05F, 2.41e-05F, 1.06e-05F}, {0.0115F, 0.0249F, 0.0578F}},
    {"Coors Light Beer", {5.09e-05F, 4.3e-05F, 0.0F}, {0.00616F, 0.014F, 0.035F}},
    {"Clorox", {0.0024F, 0.00314F, 0.00399F}, {0.00335F, 0.0149F, 0.0263F}},
    {"Apple Juice", {0.000136F, 0.000158F, 0.000227F}, {0.013F, 0.0237F, 0.0522F}},
    {"Cranberry Juice", {0.000104F, 0.000116F, 7.81e-05F}, {0.0394F, 0.0942F, 0.124F}},
    {"Grape Juice", {5.38e-05F, 0.0F, 0.0F}, {0.104F, 0.24F, 0.293F}},
    {"Ruby Grapefruit Juice", {0.011F, 0.0109F, 0.011F}, {0.0859F, 0.183F, 0.253F}},
    {"White Grapefruit Juice", {0.228F, 0.24F, 0.327F}, {0.0138F, 0.0188F, 0.0568F}},
    {"Shampoo", {0.000718F, 0.00083F, 0.000902F}, {0.0141F, 0.0457F, 0.0617F}},
    {"Strawberry Shampoo", {0.000157F, 0.000159F, 1.52e-05F}, {0.0145F, 0.058F, 0.0758F}},
    {"Head & Shoulders Shampoo", {0.0238F, 0.0288F, 0.0343F}, {0.0846F, 0.157F, 0.204F}},
    {"Lemon Tea Powder", {0.0402F, 0.0453F, 0.0511F}, {2.43F, 4.58F, 7.21F}},
    {"Orange Powder", {0.000156F, 0.000175F, 0.000176F}, {0.00145F, 0.00344F, 0.00786F}},
    {"Pink Lemonade Powder", {0.000121F, 0.000131F, 0.000125F}, {0.00117F, 0.00237F, 0.00319F}},
    {"Cappuccino Powder", {1.84F, 2.59F, 2.17F}, {35.8F, 49.5F, 61.1F}},
    {"Salt Powder", {0.0273F, 0.0325F, 0.032F}, {0.284F, 0.326F, 0.341F}},
    {"Sugar Powder", {0.000223F, 0.000255F, 0.000271F}, {0.0126F, 0.0311F, 0.0501F}},
    {"Suisse Mocha Powder", {2.8F, 3.55F, 4.34F}, {17.5F, 27.0F, 35.4F}},
    {"Pacific Ocean Surface Water", {0.000176F, 0.000321F, 0.000196F}, {0.0318F, 0.0313F, 0.0301F}},
});

struct MeasuredIndex {
  std::string_view name;
  float value;
};

/// At 589 nm, from Hecht's "Optics".
constexpr auto kIndices = std::to_array<MeasuredIndex>(
    {{"vacuum", 1},         {"helium", 1.000036F},        {"hydrogen", 1.000132F},
     {"air", 1.000277F},    {"carbon dioxide", 1.00045F}, {"water", 1.333F},
     {"acetone", 1.36F},    {"ethanol", 1.361F},          {"carbon tetrachloride", 1.461F},
     {"glycerol", 1.4729F}, {"benzene", 1.501F},          {"silicone oil", 1.52045F},
     {"bromine", 1.661F},   {"water ice", 1.31F},         {"fused quartz", 1.458F},
     {"pyrex", 1.47F},      {"acrylic glass", 1.49F},     {"polypropylene", 1.49F},
     {"bk7", 1.5046F},      {"sodium chloride", 1.544F},  {"amber", 1.55F},
     {"pet", 1.575F},       {"diamond", 2.419F}});

template <typename Table>
const auto& measured_in(const Table& table, std::string_view name, std::string_view kind) {
  const auto* found =
      std::ranges::find_if(table, [&](const auto& entry) { return equals_ignoring_case(entry.name, name); });
  if (found == table.end())
    throw Error(fmt::format("no {} is named {}{}", kind, quote(name), suggest(name, names_in(table))));
  return *found;
}

}  // namespace

const MeasuredMetal& metal_named(std::string_view name) {
  // Mitsuba has some from two sources, and some for each ray of a crystal.
  return measured_in(kMetals, name.substr(0, std::min(name.find("_palik"), name.find("-e"))), "conductor");
}

const MeasuredMedium& medium_named(std::string_view name) {
  return measured_in(kMeasuredMedia, name, "medium");
}

float index_named(std::string_view name) {
  return measured_in(kIndices, name, "index of refraction").value;
}

}  // namespace raywright::interchange
