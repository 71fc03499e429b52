// clang-linker-wrapper's command line. What is not listed here goes to the host
// linker untouched.

include "llvm/Option/OptParser.td"

// Not passed on to the host linker.
def WrapperOnly : OptionFlag;

let Flags = [WrapperOnly] in {
  def help : Flag<["--"], "help">, HelpText<"Show this text">;
  def dry_run : Flag<["--"], "dry-run">,
    HelpText<"Print the device links and the host link, and run nothing">;
  def verbose : Flag<["--"], "wrapper-verbose">,
    HelpText<"Print the device links and the host link as they run">;
  def save_temps : Flag<["--"], "save-temps">,
    HelpText<"Keep the files of each stage beside the output">;
  def time_trace : Joined<["--"], "wrapper-time-trace=">, MetaVarName<"<file>">,
    HelpText<"Write a time trace">;
  def linker_path : Joined<["--"], "linker-path=">, MetaVarName<"<path>">,
    HelpText<"The host linker">;
  def linker_arg : Joined<["--"], "linker-arg=">, MetaVarName<"<arg>">,
    HelpText<"One more argument for the host linker">;
  def host_triple : Joined<["--"], "host-triple=">, MetaVarName<"<triple>">,
    HelpText<"The host's target">;
  def cuda_path : Joined<["--"], "cuda-path=">, MetaVarName<"<dir>">,
    HelpText<"The CUDA toolkit">;
  def include_ptx : Joined<["--"], "cuda-include-ptx=">,
    MetaVarName<"<arch|all>">, HelpText<"Embed PTX too">;
  def no_include_ptx : Joined<["--"], "no-cuda-include-ptx=">,
    MetaVarName<"<arch|all>">, HelpText<"Embed no PTX">;
  def ptxas_arg : Joined<["--"], "ptxas-arg=">, MetaVarName<"<arg>">,
    HelpText<"One more argument for ptxas">;
  def mllvm : Separate<["-"], "mllvm">, MetaVarName<"<arg>">,
    HelpText<"One more LLVM option for device code">;
  def offload_opt : Joined<["--", "-"], "offload-opt=">, Alias<mllvm>;
  def cudart : Joined<["--"], "cudart=">, MetaVarName<"<shared|static|none>">,
    Values<"shared,static,none">,
    HelpText<"The CUDA runtime to add if the link names none">;
  def device_link : Joined<["--"], "device-link=">,
    MetaVarName<"<object|fatbin|cubin>">, Values<"object,fatbin,cubin">,
    HelpText<"Link only the device code, into a file of this kind">;
  def no_device_link : Flag<["--"], "no-device-link">,
    HelpText<"Fail if there is device code to link">;

  // The two jobs at compile time.
  def fatbinary : Flag<["--"], "fatbinary">,
    HelpText<"Do not link: put the images in a fatbinary">;
  def package : Flag<["--"], "package">,
    HelpText<"Do not link: package the images' bitcode for a later link">;
  def image : Joined<["--"], "image=">, MetaVarName<"<arch>">,
    HelpText<"Start the image of an arch">;
  def image_flags : Joined<["--"], "image-flags=">, MetaVarName<"<json>">,
    HelpText<"Its code generation flags">;
  def image_bitcode : Joined<["--"], "image-bitcode=">, MetaVarName<"<file>">,
    HelpText<"Its bitcode">;
  def image_ptx : Joined<["--"], "image-ptx=">, MetaVarName<"<file>">,
    HelpText<"Its PTX">;
  def image_sass : Joined<["--"], "image-sass=">, MetaVarName<"<file>">,
    HelpText<"Its cubin">;
  def image_no_sass : Flag<["--"], "image-no-sass">,
    HelpText<"The later link need not make SASS of it">;

  // Accepted and ignored. Each object records its own archs and flags.
  foreach Name = ["should-extract", "device-compiler", "device-linker",
                  "compiler-arg", "compression-level", "wrapper-jobs",
                  "wrapper-time-trace-granularity"] in
    def : Joined<["--"], Name # "=">;
  foreach Name = ["compress", "whole-program", "embed-bitcode"] in
    def : Flag<["--"], Name>;
  def separator : Flag<["--"], "">;
}

// The host linker's options that matter to us.
def output : JoinedOrSeparate<["-"], "o">, MetaVarName<"<file>">,
  HelpText<"The output">;
def : Joined<["--"], "output=">, Alias<output>;
def : Separate<["--"], "output">, Alias<output>;
def library : JoinedOrSeparate<["-"], "l">;
def : Joined<["--"], "library=">, Alias<library>;
def : Separate<["--"], "library">, Alias<library>;
def library_path : JoinedOrSeparate<["-"], "L">;
def : Joined<["--"], "library-path=">, Alias<library_path>;
def : Separate<["--"], "library-path">, Alias<library_path>;
def sysroot : Joined<["--"], "sysroot=">;
def undefined : JoinedOrSeparate<["-"], "u">;
foreach Name = ["undefined", "require-defined", "entry"] in {
  def : Joined<["--", "-"], Name # "=">, Alias<undefined>;
  def : Separate<["--", "-"], Name>, Alias<undefined>;
}
def : Separate<["-"], "e">, Alias<undefined>;
def wrap : Joined<["--", "-"], "wrap=">;
def : Separate<["--", "-"], "wrap">, Alias<wrap>;
def defsym : Joined<["--", "-"], "defsym=">;
def : Separate<["--", "-"], "defsym">, Alias<defsym>;
def script : JoinedOrSeparate<["-"], "T">;
foreach Name = ["script", "default-script", "dT"] in {
  def : Joined<["--", "-"], Name # "=">, Alias<script>;
  def : Separate<["--", "-"], Name>, Alias<script>;
}
def format : Separate<["-"], "b">;
def : Joined<["--", "-"], "format=">, Alias<format>;
def : Separate<["--", "-"], "format">, Alias<format>;
def start_lib : Flag<["--", "-"], "start-lib">;
def end_lib : Flag<["--", "-"], "end-lib">;
def relocatable : Flag<["-"], "r">;
def : Flag<["--", "-"], "relocatable">, Alias<relocatable>;
def whole_archive : Flag<["--", "-"], "whole-archive">;
def no_whole_archive : Flag<["--", "-"], "no-whole-archive">;
def push_state : Flag<["--", "-"], "push-state">;
def pop_state : Flag<["--", "-"], "pop-state">;
def fully_static : Flag<["--", "-"], "static">;
def Bstatic : Flag<["--", "-"], "Bstatic">;
def Bdynamic : Flag<["--", "-"], "Bdynamic">;
foreach Name = ["dn", "non_shared"] in
  def : Flag<["--", "-"], Name>, Alias<Bstatic>;
foreach Name = ["dy", "call_shared"] in
  def : Flag<["--", "-"], Name>, Alias<Bdynamic>;

// Their values must not be taken for inputs.
foreach Name = ["soname", "h", "dynamic-linker", "plugin", "Map", "rpath",
                "rpath-link", "m", "z", "R", "just-symbols", "version-script",
                "exclude-libs", "dynamic-list"] in
  def : Separate<["--", "-"], Name>;
