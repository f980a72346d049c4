//! Mapped memory that the host fills as it records, and uses again once the device has finished with it.

pub(super) mod chunks;
pub(super) mod records;
pub(crate) mod staging;
