//! The heart of a chat bot: one game for each channel, and a reply for each message.
//!
//! `cargo run --example chat_bot`, then type `#spain !roll draw activation` or `#spain !odds event`.

use sandtable::{Error, Game};
use std::collections::HashMap;
use std::hash::{BuildHasher, RandomState};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut games: HashMap<String, Game> = HashMap::new();
    for message in std::io::stdin().lines() {
        let message = message?;
        let Some((channel, text)) = message.split_once(' ') else { continue };
        if !games.contains_key(channel) {
            let seed = RandomState::new().hash_one(channel);
            games.insert(channel.to_owned(), Game::load(&["arriba"], &[], seed)?);
        }
        match games.get_mut(channel).and_then(|game| reply(game, text)) {
            Some(Ok(lines)) => println!("{}", lines.join("\n")),
            Some(Err(error)) => println!("{error}"),
            None => {}
        }
    }
    Ok(())
}

/// Gives nothing for a message that is not meant for the bot.
fn reply(game: &mut Game, text: &str) -> Option<Result<Vec<String>, Error>> {
    match text.split_once(' ')? {
        ("!roll", line) => Some(game.roll(line).map(|roll| {
            roll.trace.into_iter().chain(roll.value.map(|value| value.to_string())).collect()
        })),
        ("!odds", line) => Some(game.odds(line).map(|odds| {
            odds.outcomes.iter().map(|(outcome, chance)| format!("{outcome}: {chance}")).collect()
        })),
        _ => None,
    }
}

#[test]
fn the_bot_rolls_gives_odds_and_explains_a_mistake() {
    let mut game = Game::load(&["arriba"], &[], 1).unwrap();
    let mut ask = |text| reply(&mut game, text);
    assert_eq!(ask("!roll 2d6 rolling [3, 4]").unwrap().unwrap().last().unwrap(), "7");
    assert_eq!(ask("!odds event").unwrap().unwrap()[0], "Anarchy: 1/8");
    assert!(ask("!roll evnet").unwrap().unwrap_err().to_string().contains("did you mean `event`?"));
    assert!(ask("good evening").is_none());
}
