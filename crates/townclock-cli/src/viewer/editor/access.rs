//! Who may write. Any program on this computer can reach the port, so a write needs a secret.

use std::sync::Mutex;

use constant_time_eq::constant_time_eq;

use crate::viewer::cache::lock;

pub struct Access {
    /// Every write carries it. It is printed in the terminal, and given to the page that the command opens.
    pub token: String,
    /// Other users can read a browser's command line, so the key in that is good for one page.
    ticket: Mutex<Option<String>>,
    /// It tells a page that its token is from an earlier run. It is no secret.
    pub session: String,
}

impl Access {
    pub fn new() -> Result<Self, getrandom::Error> {
        Ok(Self { token: random_text()?, ticket: Mutex::default(), session: random_text()? })
    }

    pub fn new_ticket(&self) -> Result<String, getrandom::Error> {
        Ok(lock(&self.ticket).insert(random_text()?).clone())
    }

    pub fn is_token(&self, given: &[u8]) -> bool {
        constant_time_eq(given, self.token.as_bytes())
    }

    /// Gives the token for a key from the page's address.
    pub fn unlock(&self, key: &[u8]) -> Option<&str> {
        let is_ticket =
            || lock(&self.ticket).take_if(|ticket| constant_time_eq(key, ticket.as_bytes())).is_some();
        (self.is_token(key) || is_ticket()).then_some(&self.token)
    }
}

fn random_text() -> Result<String, getrandom::Error> {
    Ok(format!("{:016x}{:016x}", getrandom::u64()?, getrandom::u64()?))
}

#[cfg(test)]
mod tests {
    use super::Access;

    #[test]
    fn a_ticket_opens_one_page_and_is_no_token() {
        let access = Access::new().unwrap();
        let ticket = access.new_ticket().unwrap();
        assert!(!access.is_token(ticket.as_bytes()));
        assert_eq!(access.unlock(b""), None);
        assert_eq!(access.unlock(ticket.as_bytes()), Some(&*access.token));
        assert_eq!(access.unlock(ticket.as_bytes()), None);
        assert_eq!(access.unlock(access.token.as_bytes()), Some(&*access.token));
    }
}
