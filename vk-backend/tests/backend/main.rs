//! The backend on a real driver, under the validation layer, with all features and with none.

mod blits;
mod draws;
mod faults;
mod integers;
mod queries;
mod rig;
mod sharing;
mod transfers;
