//! A lock between processes, which the system frees when its holder dies.

use fslock::LockFile;

/// The held lock, or `None` while another holds it.
pub fn try_lock(path: &str) -> std::io::Result<Option<LockFile>> {
    let mut file = LockFile::open(path)?;
    Ok(file.try_lock()?.then_some(file))
}

#[cfg(test)]
mod tests {
    use super::try_lock;

    #[test]
    fn is_busy_until_dropped() {
        let path = std::env::temp_dir().join(format!("dsh-pith-lock-{}", std::process::id()));
        let name = path.to_str().unwrap();
        let held = try_lock(name).unwrap();
        assert!(held.is_some() && try_lock(name).unwrap().is_none());
        drop(held);
        assert!(try_lock(name).unwrap().is_some());
        std::fs::remove_file(path).unwrap();
    }
}
