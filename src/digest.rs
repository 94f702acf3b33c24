//! The hash that results' ids come from.

use sha2::{Digest, Sha256};

pub fn sha256_hex(bytes: &[u8]) -> String {
    let digits = Sha256::digest(bytes).into_iter().flat_map(|byte| [byte >> 4, byte & 15]);
    digits.map(|digit| char::from(b"0123456789abcdef"[usize::from(digit)])).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn matches_the_standard_vector() {
        assert!(super::sha256_hex(b"abc").starts_with("ba7816bf8f01cfea"));
    }
}
