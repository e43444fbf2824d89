fn main() -> std::process::ExitCode {
    sandtable::command_line()
}
