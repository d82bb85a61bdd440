//! `fewest serve [PUZZLE]`

use crate::Error;
use crate::cli::allowance::Allowance;
use crate::cli::cases::Choice;
use crate::cli::console::Console;
use crate::cli::import::ImportArgs;
use crate::cli::server::{self, Given};
use crate::cli::usage::say;
use crate::cli::{Ending, Status};
use crate::words;
use std::io;
use std::net::{IpAddr, Ipv4Addr, SocketAddr, TcpListener};
use std::path::PathBuf;

/// A browser keeps edits by address, so on any other port they would seem to be gone.
const USUAL_PORT: u16 = 8046;

#[derive(clap::Args)]
pub struct Args {
    #[arg(help = say(words!(
        "A puzzle to open: a file, - for standard input, or a name from `fewest catalog`",
        "要打开的谜题：文件；- 表示标准输入；或 `fewest catalog` 里的名字",
    )))]
    puzzle: Option<PathBuf>,
    #[arg(long, value_name = "N")]
    #[arg(help = say(words!(
        "The port; 0 for any free one (default: 8046)",
        "端口；0 表示任选一个空闲端口（默认 8046）",
    )))]
    port: Option<u16>,
    #[arg(long, value_name = "ADDRESS")]
    #[arg(help = say(words!(
        "The IP address to listen on (default: 127.0.0.1, this machine only)",
        "监听的 IP 地址（默认 127.0.0.1，仅限本机）",
    )))]
    host: Option<IpAddr>,
    #[command(flatten, next_help_heading = say(words!("Which puzzle", "选择谜题")))]
    choice: Choice,
    #[command(flatten)]
    import: ImportArgs,
    #[command(flatten)]
    allowance: Allowance,
}

pub fn run(args: &Args, console: &mut Console) -> Ending {
    let case = args.choice.single()?;
    let given = match &args.puzzle {
        Some(path) => Some(Given::read(path, args.import.clone(), case)?),
        None if case == crate::Case::default() => None,
        None => {
            let cause = words!("these flags need a puzzle", "这些选项需要指定一个谜题");
            let hint = words!(
                "name one: `fewest serve hanoi --set n=4`",
                "请写出谜题，如 `fewest serve hanoi --set n=4`"
            );
            return Err(Error::new(cause).hint(hint).into());
        }
    };
    let host = args.host.unwrap_or(Ipv4Addr::LOCALHOST.into());
    let wanted = SocketAddr::new(host, args.port.unwrap_or(USUAL_PORT));
    let failed = |cause: io::Error| {
        let hint = match cause.kind() {
            io::ErrorKind::AddrInUse => words!(
                "if another studio is at http://{wanted}/, use it or stop it. --port chooses another port, but a browser shows your edits only on the port where you made them",
                "如果 http://{wanted}/ 是另一个工作室，请直接使用它，或先停止它。--port 可以换一个端口，但浏览器只在原来的端口上显示你的修改"
            ),
            _ => words!("try another --port or --host", "请换一个 --port 或 --host"),
        };
        Error::new(words!(
            "cannot listen on {wanted}: {cause}",
            "无法监听 {wanted}：{cause}"
        ))
        .hint(hint)
    };
    let listener = TcpListener::bind(wanted).map_err(failed)?;
    let address = listener.local_addr().map_err(failed)?;
    console.say(words!(
        "The studio is at http://{address}/ (Ctrl-C stops it)",
        "工作室已启动：http://{address}/ （按 Ctrl-C 停止）"
    ))?;
    if !host.is_loopback() {
        console.say(words!(
            "There is no password: anyone who can reach this address can read the puzzle and run searches.",
            "没有密码保护：能访问这个地址的人都可以读取谜题并运行搜索。"
        ))?;
    }
    console.flush()?;
    server::serve(listener, given, args.allowance, console.style.lang).map_err(failed)?;
    Ok(Status::Answered)
}
