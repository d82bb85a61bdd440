//! `fewest serve`, over HTTP. The page itself is tested in a browser, under `web/`.

use crate::support::{Folder, fewest};
use serde_json::{Value, json};
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::process::Child;

struct Server {
    child: Child,
    address: String,
}

impl Server {
    fn start(folder: &Folder, arguments: &str) -> Self {
        let mut child = folder
            .command(&format!("serve --port 0 {arguments}"))
            .spawn()
            .unwrap();
        let mut line = String::new();
        BufReader::new(child.stdout.take().unwrap())
            .read_line(&mut line)
            .unwrap();
        let address = line.split('/').nth(2).expect(&line).to_owned();
        Self { child, address }
    }

    /// The status and the body of the reply.
    fn send(&self, request: &str, headers: &str, body: &str) -> (u16, String) {
        let mut stream = TcpStream::connect(&self.address).unwrap();
        let request = format!("{request} HTTP/1.1\r\n{headers}Connection: close\r\n\r\n{body}");
        stream.write_all(request.as_bytes()).unwrap();
        let mut reply = String::new();
        stream.read_to_string(&mut reply).unwrap();
        let (head, body) = reply.split_once("\r\n\r\n").unwrap();
        (head[9..12].parse().unwrap(), body.to_owned())
    }

    fn host(&self) -> String {
        format!("Host: {}\r\n", self.address)
    }

    fn post(&self, name: &str, body: Value) -> (u16, String) {
        let body = body.to_string();
        let headers = format!(
            "{}Content-Type: application/json\r\nContent-Length: {}\r\n",
            self.host(),
            body.len()
        );
        self.send(&format!("POST /api/{name}"), &headers, &body)
    }

    #[track_caller]
    fn call(&self, name: &str, body: Value) -> Value {
        let (status, body) = self.post(name, body);
        assert_eq!(status, 200, "{body}");
        serde_json::from_str(&body).unwrap()
    }

    /// Gives the table of a new game of a built-in puzzle.
    fn open(&self, name: &str) -> Value {
        let text = fewest::catalog::find(name).unwrap().text();
        self.call("open", json!({ "text": text }))["game"]["table"].take()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

#[test]
fn it_listens_on_loopback_and_answers_only_its_own_page() {
    let server = Server::start(&Folder::new(), "");
    assert!(server.address.starts_with("127.0.0.1:"));
    let (host, address) = (server.host(), &server.address);
    for (headers, status) in [
        (host.clone(), 200),
        (host.replace("127.0.0.1", "localhost"), 200),
        (format!("{host}Origin: http://{address}\r\n"), 200),
        (host.replace("127.0.0.1", "example.test"), 403),
        (format!("{host}Origin: http://example.test\r\n"), 403),
        (
            "Host: localhost:9\r\nOrigin: http://localhost:9\r\n".into(),
            200,
        ),
        (format!("{host}Origin: http://127.0.0.1:9\r\n"), 403),
        (format!("{host}Origin: null\r\n"), 403),
        (format!("{host}Content-Length: 2000000\r\n"), 413),
    ] {
        assert_eq!(server.send("GET /", &headers, "").0, status, "{headers}");
    }
    let port = address.rsplit(':').next().unwrap();
    fewest(&format!("serve --port {port}"))
        .exits(2)
        .complains("cannot listen");
}

/// On another port, the browser would show none of its drafts.
#[test]
fn it_stays_on_its_usual_port_even_if_that_is_busy() {
    let _held_here_or_elsewhere = TcpListener::bind("127.0.0.1:8046");
    fewest("serve")
        .exits(2)
        .complains("cannot listen on 127.0.0.1:8046")
        .complains("only on the port where you made them");
}

#[test]
fn it_reads_no_file_but_the_one_it_was_given() {
    let folder = Folder::new()
        .with("given.toml", "broken")
        .with("other.toml", "kind = 'jugs'");
    let server = Server::start(&folder, "given.toml");
    for path in [
        "/other.toml",
        "/../other.toml",
        "/painter/..%2F..%2Fother.toml",
    ] {
        assert_eq!(
            server.send(&format!("GET {path}"), &server.host(), "").0,
            404,
            "{path}"
        );
    }
    std::fs::write(folder.path("given.toml"), "saved again").unwrap();
    assert_eq!(
        server.call("shelf", json!({}))["given"]["text"],
        "saved again"
    );
}

#[test]
fn bad_requests_are_refused_and_the_game_goes_on() {
    let server = Server::start(&Folder::new(), "");
    let table = server.open("klotski");
    let act = |action: Value| {
        server
            .post("act", json!({ "table": table, "action": action }))
            .0
    };
    assert_eq!(act(json!({ "do": "click", "spot": "nowhere" })), 422);
    for spot in ["p999", "t5.5", "tap", "p0"] {
        assert_eq!(act(json!({ "do": "click", "spot": spot })), 200);
        assert_eq!(act(json!({ "do": "grab", "spot": spot })), 200);
        assert_eq!(
            act(json!({ "do": "drop", "from": spot, "to": "p998" })),
            200
        );
    }
    assert_eq!(act(json!({ "do": "seek", "at": 99 })), 200);
    assert_eq!(
        server
            .post("act", json!({ "table": "old", "action": { "do": "undo" } }))
            .0,
        410
    );
    let broken = server.call(
        "open",
        json!({ "text": "kind = 'jugs'\ncapacty = [1]", "lang": "zh" }),
    );
    assert_eq!(broken["error"]["line"], 2);
    assert!(!broken["error"]["message"].as_str().unwrap().is_ascii());
}

#[test]
fn a_huge_search_holds_nothing_up_and_can_be_cancelled() {
    let server = Server::start(&Folder::new(), "--timeout 600");
    let huge = server.open("fifteen");
    std::thread::scope(|scope| {
        let question = json!({ "table": huge, "question": "analyze", "ticket": "t" });
        let search = scope.spawn(|| server.call("ask", question));
        while server.call("progress", json!({ "ticket": "t" })).is_null() {
            assert!(!search.is_finished());
        }
        let small = server.open("ferry");
        assert_eq!(
            server.call("ask", json!({ "table": small, "question": "hint" }))["cost"],
            7
        );
        server.call(
            "act",
            json!({ "table": huge, "action": { "do": "restart" } }),
        );
        assert_eq!(server.call("cancel", json!({ "ticket": "t" })), true);
        assert_eq!(search.join().unwrap()["limit"], "interrupt");
    });
}

#[test]
fn each_search_has_a_budget() {
    for (flag, limit) in [("--memory 2M", "memory"), ("--timeout 0", "time")] {
        let server = Server::start(&Folder::new(), flag);
        let table = server.open("fifteen");
        let answer = server.call("ask", json!({ "table": table, "question": "analyze" }));
        assert_eq!(answer["limit"], limit);
    }
}

/// Whatever the kind, a hinted move can be made by clicking the spots that it marks.
#[test]
fn clicks_make_the_hinted_move() {
    let server = Server::start(&Folder::new(), "");
    for name in [
        "missionaries",
        "triangle-solitaire",
        "halma-corner",
        "crates",
        "water-sort",
        "four-from-the-tap",
    ] {
        let table = server.open(name);
        let hint = || server.call("ask", json!({ "table": table, "question": "hint" }));
        for left in (1..=hint()["cost"].as_u64().unwrap()).rev() {
            let hint = hint();
            assert_eq!(hint["cost"], left, "{name}");
            let click = |spot| {
                server.call(
                    "act",
                    json!({ "table": table, "action": { "do": "click", "spot": spot } }),
                )
            };
            let view = hint["spots"]
                .as_array()
                .unwrap()
                .iter()
                .map(click)
                .fold(Value::Null, |_, last| last);
            assert_eq!(
                view["line"].as_array().unwrap().last().unwrap()["text"],
                hint["next"]["text"],
                "{name}"
            );
        }
    }
}

#[test]
fn a_download_has_the_chosen_case_and_its_claims_still_hold() {
    let server = Server::start(&Folder::new(), "");
    for (name, case, length) in [
        ("hanoi", json!({ "params": { "n": 3 } }), 7),
        ("klotski", json!({ "metric": "piece" }), 81),
    ] {
        let text = fewest::catalog::find(name).unwrap().text();
        let saved = server.call("save", json!({ "text": text, "case": case }));
        let folder = Folder::new().with("a.toml", saved["text"].as_str().unwrap());
        assert_eq!(folder.run("solve a.toml --json").json()["length"], length);
        folder.run("check a.toml").exits(0);
    }
}

#[test]
fn a_download_is_named_so_that_it_is_read_again() {
    let server = Server::start(&Folder::new(), "");
    let level = "######\n#@$ .#\n######\n";
    let jugs = "kind = 'jugs'\ncapacity = [2, 1]\ntap = true\ngoal = [2, 1]";
    for (name, text, case, wanted) in [
        ("bad.xsb", level, json!({}), "bad.xsb"),
        ("in/bad.SOK", level, json!({}), "bad.SOK"),
        ("tiles.txt", "1 2 3 4 0 6 7 5 8", json!({}), "tiles.txt"),
        ("ferry", level, json!({}), "ferry.txt"),
        ("bad.xsb", level, json!({ "metric": "push" }), "bad.toml"),
        ("bad.xsb", jugs, json!({}), "bad.toml"),
        ("ferry", jugs, json!({}), "ferry.toml"),
    ] {
        let saved = server.call("save", json!({ "name": name, "text": text, "case": case }));
        assert_eq!(saved["name"], wanted);
        let folder = Folder::new().with(wanted, saved["text"].as_str().unwrap());
        let answer = folder.run(&format!("solve {wanted} --json")).json();
        assert_eq!(answer["length"], 2, "{wanted}");
    }
    let broken = server.call("save", json!({ "name": "bad.xsb", "text": "#@$ #" }));
    assert_eq!(broken["name"], "bad.xsb");
}

#[test]
fn a_puzzle_is_known_by_its_meaning_and_not_by_its_text() {
    let server = Server::start(&Folder::new(), "");
    let puzzle = |text: &str| server.call("open", json!({ "text": text }))["game"]["puzzle"].take();
    let ferry = fewest::catalog::find("ferry").unwrap().text();
    assert_eq!(puzzle(ferry), puzzle(&format!("# A comment\n\n{ferry}")));
    assert_ne!(
        puzzle(ferry),
        puzzle(&ferry.replace("seats = 2", "seats = 3"))
    );
    assert_ne!(puzzle(ferry), puzzle(&ferry.replace("rice", "corn")));
}

#[test]
fn a_stored_solution_is_told_as_it_was_when_it_was_found() {
    let server = Server::start(&Folder::new(), "");
    for name in ["crates", "klotski", "ferry", "water-sort", "pancakes"] {
        let table = server.open(name);
        let ask = |question| server.call("ask", json!({ "table": table, "question": question }));
        let found = ask("solution");
        let moves = Vec::from_iter(
            found["moves"]
                .as_array()
                .unwrap()
                .iter()
                .map(|it| &it["text"]),
        );
        let told = |moves: &[&Value]| {
            server.call("act", json!({ "table": table, "line": { "moves": moves } }));
            ask("line")
        };
        let whole = json!({ "cost": found["cost"], "moves": found["moves"] });
        assert_eq!(told(&moves), whole, "{name}");
        assert!(told(&moves[..1])["moves"].is_null(), "{name}");
    }
}

#[test]
fn every_file_of_the_page_is_served() {
    let server = Server::start(&Folder::new(), "");
    for folder in ["", "painter/"] {
        let page = format!("{}/web/page/{folder}", env!("CARGO_MANIFEST_DIR"));
        for file in std::fs::read_dir(page).unwrap().map(Result::unwrap) {
            let name = file.file_name().into_string().unwrap();
            if name.ends_with(".js") || name.ends_with(".css") {
                let reply = server.send(&format!("GET /{folder}{name}"), &server.host(), "");
                assert_eq!(reply.0, 200, "{folder}{name}");
            }
        }
    }
}

#[test]
fn moves_are_told_in_a_players_words() {
    let server = Server::start(&Folder::new(), "");
    for (game, start, en, zh) in [
        ("tiles", "1 2 3/4 5 6/7 . 8", "Slide 8 left", "把 8 往左滑"),
        (
            "sokoban",
            "#####/#.$@#/#####",
            "Push the crate left",
            "把箱子往左推",
        ),
        ("paint-maze", "@...", "Roll right", "往右滚"),
        (
            "peg-solitaire",
            "oo.",
            "Jump from a1 to c1",
            "从 a1 跳到 c1",
        ),
        ("flood-it", "red blue/blue blue", "Choose blue", "选蓝"),
        (
            "flood-it",
            "红 浅蓝/浅蓝 浅蓝",
            "Choose light blue",
            "选浅蓝",
        ),
        // Two colours never come to share a name.
        (
            "flood-it",
            "桃 peach/peach peach",
            "Choose peach",
            "选 peach",
        ),
    ] {
        let text = format!("game = '{game}'\nstart = '{start}'");
        for (lang, wanted) in [("en", en), ("zh", zh)] {
            let opened = server.call("open", json!({ "text": text, "lang": lang }));
            let asked = json!({ "table": opened["game"]["table"], "question": "solution" });
            assert_eq!(server.call("ask", asked)["moves"][0]["words"], wanted);
        }
    }
}

#[test]
fn every_variant_is_downloaded_as_a_file_of_its_own_or_with_the_others() {
    let server = Server::start(&Folder::new(), "");
    let meaning = |text: &str, case: &Value| {
        let opened = server.call("open", json!({ "text": text, "case": case }));
        opened["game"]["puzzle"].as_str().expect(text).to_owned()
    };
    for name in ["hanoi", "jealous-couples", "robot-pack"] {
        let text = fewest::catalog::find(name).unwrap().text();
        for variant in fewest::Source::from_text(name, text).unwrap().variants() {
            let case = json!({ "variant": variant });
            let save = |whole| json!({ "name": name, "text": text, "case": case, "whole": whole });
            let alone = server.call("save", save(false));
            assert_eq!(alone["name"], format!("{name}-{variant}.toml"));
            let alone = alone["text"].as_str().unwrap();
            assert_eq!(meaning(alone, &json!({})), meaning(text, &case), "{alone}");
            assert_eq!(server.call("save", save(true))["text"], text);
        }
    }
}
