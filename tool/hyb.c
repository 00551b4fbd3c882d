/* hyb: the command for people. It also carries out the plans of the CMake package, through options that the help
 * leaves out because they may change with any release. */
#include <stdio.h>

#include "base/files.h"
#include "commands/commands.h"

enum { STATUS_SUCCESS, STATUS_FAILURE, STATUS_USAGE };

static const char usage[] =
    "Usage:\n"
    "  hyb new NAME [--template KIND] create a project in the new folder NAME\n"
    "                                 KIND is app (the default), c-host or msbuild\n"
    "  hyb doctor                     check the SDK, compilers, CUDA Toolkit, driver and GPUs\n"
    "  hyb inspect SATELLITE          list its kernels and architectures; fail if it is stale\n"
    "  hyb explain CODE               describe a diagnostic, such as HYB0123\n"
    "  hyb explain --markdown         describe them all\n"
    "  hyb trace-diff A B             show where the kernel traces in two outputs first diverge\n"
    "      [--tolerance T]            let numbers differ by T times their size, or by T below 1\n"
    "      [--filter PATTERN]         compare only the lines that match, in PCRE2's syntax\n"
    "  hyb --cmake-dir                print the folder to give CMake as Hybridizer_DIR\n"
    "  hyb --version\n"
    "  hyb --help\n";

static int status_of(bool succeeded) {
  return succeeded ? STATUS_SUCCESS : STATUS_FAILURE;
}

static int refuse(const char *reason) {
  report_error("%s", reason);
  fputs(usage, stderr);
  return STATUS_USAGE;
}

static int run_new(int count, char **arguments) {
  static const char joined_option[] = "--template=";
  const char *name = NULL;
  const char *template_name = "app";
  for (int i = 0; i < count; i++) {
    if (text_equal(arguments[i], "--template")) {
      if (++i == count) return refuse("--template needs a name");
      template_name = arguments[i];
    } else if (text_starts_with(arguments[i], joined_option)) {
      template_name = arguments[i] + sizeof joined_option - 1;
    } else if (name || arguments[i][0] == '-') {
      return refuse(string_format("unexpected argument '%s'", arguments[i]));
    } else {
      name = arguments[i];
    }
  }
  return name ? status_of(command_new(name, template_name)) : refuse("new needs the name of a project");
}

static int run(const char *command, int count, char **arguments) {
  if (text_equal(command, "new")) return run_new(count, arguments);
  if (text_equal(command, "doctor")) return count == 0 ? status_of(command_doctor()) : refuse("doctor takes nothing");
  if (text_equal(command, "inspect")) {
    if (count != 1 || arguments[0][0] == '-') return refuse("inspect needs one satellite, such as bin/app_CUDA.dll");
    return status_of(command_inspect(arguments[0]));
  }
  if (text_equal(command, "explain")) {
    if (count != 1) return refuse("explain needs one code");
    return status_of(text_equal(arguments[0], "--markdown") ? command_explain_all() : command_explain(arguments[0]));
  }
  if (text_equal(command, "trace-diff")) return (int)command_trace_diff(arguments);
  if (text_equal(command, "--build-plan") && count == 1) return status_of(command_build_plan(arguments[0]));
  if (text_equal(command, "--nvrtc") && count > 0)
    return status_of(command_nvrtc(*arguments, count - 1, arguments + 1));
  if (text_equal(command, "--withdraw-plan") && count == 1) return status_of(command_withdraw_plan(arguments[0]));
  if (text_equal(command, "--withdraw-listed") && count == 1) return status_of(command_withdraw_listed(arguments[0]));
  if (text_equal(command, "--retarget-libraries") && count == 1)
    return status_of(command_retarget_libraries(arguments[0]));
  if (text_equal(command, "--select-packages") && count == 1) return status_of(command_select_packages(arguments[0]));
  if (text_equal(command, "--withdraw-outdated") && count == 1)
    return status_of(command_withdraw_outdated(arguments[0]));

  bool wants_version = text_equal(command, "--version");
  if (!wants_version && !text_equal(command, "--cmake-dir"))
    return refuse(string_format("unknown command '%s'", command));
  if (count > 0) return refuse(string_format("unexpected argument '%s'", arguments[0]));
  puts(wants_version ? "hyb " HYBRIDIZER_VERSION : system_installed_path("lib/cmake/Hybridizer"));
  return STATUS_SUCCESS;
}

static int run_guarded(int argc, char **argv) {
  jmp_buf exhausted;
  memory_arena()->exhausted = &exhausted;
  if (setjmp(exhausted)) {
    fputs("hyb: error: out of memory\n", stderr);
    return status_of(false);
  }
  for (int i = 1; i < argc; i++)
    if (text_equal(argv[i], "--help") || text_equal(argv[i], "-h")) return status_of(fputs(usage, stdout) >= 0);
  if (argc < 2) return refuse("a command is needed");
  int status = run(argv[1], argc - 2, argv + 2);
  if (fflush(stdout) != 0 || ferror(stdout)) return status_of(report_error("cannot write the output"));
  return status;
}

int main(int argc, char **argv) {
  argv = system_begin_program(&argc, argv);
  return run_guarded(argc, argv);
}
