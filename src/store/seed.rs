//! Starts one checkout's index from that of another.

use rusqlite::OpenFlags;
use rusqlite::backup::Backup;

use super::database::connect;
use super::replace::create_private;
use super::{Database, Reader};
use crate::model::Result;
use crate::scan::Stamp;

impl Database {
    /// Makes this index a copy in which no stamp holds, so that the next sync compares the content
    /// of every file. The caller holds the writer's lock.
    ///
    /// The origin is written last. A copy that is cut short lacks it, and is rebuilt like any other
    /// that was made elsewhere.
    pub fn seed_from(&self, source: &Reader) -> Result<()> {
        self.remove()?;
        create_private(self.path())?;
        let open = || connect(self.path(), OpenFlags::SQLITE_OPEN_READ_WRITE);
        let mut copy = open()?;
        copy.execute_batch("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF")?;
        Backup::new(source.connection, &mut copy)?.run_to_completion(
            i32::MAX,
            std::time::Duration::from_millis(5),
            None,
        )?;
        drop(copy);

        let copy = open()?;
        copy.execute_batch("PRAGMA journal_mode = WAL; BEGIN IMMEDIATE")?;
        for table in ["tree", "included", "witnesses"] {
            copy.execute(
                &format!("UPDATE {table} SET stamp = ?"),
                [Stamp::UNSETTLED.0],
            )?;
        }
        copy.execute(
            "UPDATE meta SET value = ? WHERE name = 'origin'",
            [self.origin()?],
        )?;
        Ok(copy.execute_batch("COMMIT")?)
    }
}
