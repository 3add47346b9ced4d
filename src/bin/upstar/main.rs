#[cfg(target_os = "linux")]
mod huge_pages;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    upstar::command_line(|| {
        #[cfg(target_os = "linux")]
        huge_pages::allow();
    })
}
