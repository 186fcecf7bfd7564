//! Drives the parts of Bellbook's library that its command does not reach.
//!
//! `commit DIRECTORY RULES COUNT` prints durable commits a second.
//! `checkpoint RECEIPT` prints the replay checkpoint at the end of a receipt.

use bellbook::*;
use std::{error::Error, fs, path::Path, time::Instant};

fn main() -> Result<(), Box<dyn Error>> {
    let args: Vec<String> = std::env::args().collect();
    match args[1].as_str() {
        "commit" => measure_commit_rate(&args[2], &args[3], args[4].parse()?),
        _ => print_checkpoint(&args[2]),
    }
}

fn measure_commit_rate(directory: &str, rules_file: &str, count: u32) -> Result<(), Box<dyn Error>> {
    let rules: VerifierRules = serde_json::from_slice(&fs::read(rules_file)?)?;
    let mut writer = LogWriter::open(Path::new(directory), &rules)?;
    let mut state = verify_and_build_state(writer.records(), &rules).expect("a valid log");
    let request = RequestData {
        objective: "x".repeat(440),
        scope: rules.space,
        attachments: vec![],
        parent_request_id: None,
    };
    let start = Instant::now();
    for _ in 0..count {
        let proposal = Proposal {
            space: rules.space,
            thread: rules.space,
            author: Author {
                id: "user".into(),
                type_: AuthorType::User,
                signature: None,
            },
            kind: Kind::Request,
            schema: schema_id(SCHEMA_REQUEST),
            data: encode(&request)?,
            refs: vec![],
        };
        let (_, verdict) = writer.commit(proposal, &rules, &mut state)?;
        assert_eq!(verdict.result, VerdictResult::Accept);
    }
    println!("{}", f64::from(count) / start.elapsed().as_secs_f64());
    Ok(())
}

fn print_checkpoint(receipt_file: &str) -> Result<(), Box<dyn Error>> {
    let receipt = Receipt::from_bytes(&fs::read(receipt_file)?)?;
    let state = verify_and_build_state(&receipt.records, &receipt.rules).expect("a valid receipt");
    let checkpoint = create_checkpoint(&receipt.records, &state)?;
    println!("{}", serde_json::to_string(&checkpoint)?);
    Ok(())
}
