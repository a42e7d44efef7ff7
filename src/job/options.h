// Every option that shapes a Request, declared once. The command line, the viewer and the library read these.
#pragma once

#include "job/request.h"
#include "scene/builder/literal.h"
#include "scene/builder/schema.h"

namespace raywright {

struct OptionSection {
  std::string_view title;
  void (*declare)(Schema& schema, Request& request);
};

extern const OptionSection kPictureOptions, kStudioOptions, kPartOptions, kEffortOptions, kMotionOptions,
    kTurnOptions, kMethodOptions, kInputOptions;
std::span<const OptionSection> all_option_sections();

/// For commands that take several inputs.
void declare_gathering(Schema& schema, Request& request);
/// For commands that take no other option of effort.
void declare_seed(Schema& schema, Request& request);

/// Of measuring: the standard error, as a share of the volume.
void declare_accuracy(Schema& schema, double& relative_error);
void declare_threads(Schema& schema, int& threads);

/// Gives one option a value. A list is added to what it has. Errors call it `shown_as`.
void set_option(Request& request, std::string_view name, const Literal& value, std::string_view shown_as);
/// Those that the option takes, in the order of its enumeration.
std::vector<std::string> words_of_option(std::string_view name);

/// How a command line writes it. A flag that is on by default is turned off, as "--no-ground".
std::string spelling_of(const Parameter& option);
/// What stands for its value; nothing for a flag.
std::string placeholder_of(const Parameter& option);
/// With its default.
std::string help_of(const Parameter& option);

}  // namespace raywright
