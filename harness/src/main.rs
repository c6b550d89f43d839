fn main() -> std::process::ExitCode {
    wavemill::cli::run(std::env::args_os()).into()
}
