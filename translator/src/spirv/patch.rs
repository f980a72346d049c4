//! Changes to finished SPIR-V that naga has no way to ask for.

use rustc_hash::FxHashMap;

const HEADER_LEN: usize = 5;
/// Where the header has the first id that is not in use.
const ID_BOUND: usize = 3;

// The first words of instructions: a length and an opcode.
const BINARY_EXT_INST: u32 = 7 << 16 | 12;
const TYPE_ARRAY: u32 = 4 << 16 | 28;
const TYPE_POINTER: u32 = 4 << 16 | 32;
const CONSTANT: u32 = 4 << 16 | 43;
const VARIABLE: u32 = 4 << 16 | 59;
const STORE: u32 = 3 << 16 | 62;
const DECORATE: u32 = 4 << 16 | 71;
const DECORATE_WITH_FLAG: u32 = 3 << 16 | 71;
const MEMBER_DECORATE: u32 = 5 << 16 | 72;
const CONSTRUCT_FROM_ONE: u32 = 4 << 16 | 80;

const OUTPUT: u32 = 3;
const PUSH_CONSTANT: u32 = 9;
const BUILT_IN: u32 = 11;
const POSITION: u32 = 0;
const INVARIANT: u32 = 18;
const SAMPLE_MASK: u32 = 20;
const LOCATION: u32 = 30;
const OFFSET: u32 = 35;
const F_MIN: u32 = 37;
const F_MAX: u32 = 40;
const N_MIN: u32 = 79;
const N_MAX: u32 = 80;

/// Where each instruction starts.
fn starts(words: &[u32]) -> Vec<usize> {
    let next = |&at: &usize| Some(at + (words[at] >> 16) as usize).filter(|&next| next < words.len());
    std::iter::successors(Some(HEADER_LEN), next).collect()
}

/// Moves the push constants to `push_offset`, and makes `min` and `max` ignore a NaN, which programs count on.
pub fn apply(words: &mut [u32], push_offset: u32) {
    let starts = starts(words);
    let pointer = starts
        .iter()
        .find_map(|&at| if let [VARIABLE, ty, _, PUSH_CONSTANT, ..] = words[at..] { Some(ty) } else { None });
    let pushed = starts.iter().find_map(|&at| match words[at..] {
        [TYPE_POINTER, id, _, ty, ..] if Some(id) == pointer => Some(ty),
        _ => None,
    });
    for at in starts {
        match &mut words[at..] {
            [MEMBER_DECORATE, ty, _, OFFSET, place, ..] if pushed == Some(*ty) => *place += push_offset,
            [BINARY_EXT_INST, _, _, _, function @ F_MIN, ..] => *function = N_MIN,
            [BINARY_EXT_INST, _, _, _, function @ F_MAX, ..] => *function = N_MAX,
            _ => {}
        }
    }
}

/// Makes every output invariant, since varyings share locations. naga can do that for the position alone, and has.
pub fn make_outputs_invariant(words: &[u32]) -> Vec<u32> {
    let starts = starts(words);
    let output =
        |&at: &usize| if let [VARIABLE, _, variable, OUTPUT, ..] = words[at..] { Some(variable) } else { None };
    let outputs: Vec<u32> = starts.iter().filter_map(output).collect();
    let mut patched = words[..HEADER_LEN].to_vec();
    for at in starts {
        let instruction = &words[at..][..(words[at] >> 16) as usize];
        patched.extend(instruction);
        match *instruction {
            [DECORATE, _, BUILT_IN, POSITION] => {}
            [DECORATE, variable, BUILT_IN | LOCATION, _] if outputs.contains(&variable) => {
                patched.extend([DECORATE_WITH_FLAG, variable, INVARIANT]);
            }
            _ => {}
        }
    }
    patched
}

/// Makes the sample mask the array of one integer that Vulkan demands. naga declares it as the bare integer.
pub fn wrap_sample_mask(words: &[u32]) -> Vec<u32> {
    let [one, array, pointer, wrapped, bound] = std::array::from_fn(|index| words[ID_BOUND] + index as u32);
    let mut patched = words[..HEADER_LEN].to_vec();
    patched[ID_BOUND] = bound;
    let (mut mask, mut pointees) = (0, FxHashMap::default());
    for at in starts(words) {
        let instruction = &words[at..][..(words[at] >> 16) as usize];
        match *instruction {
            [DECORATE, variable, BUILT_IN, SAMPLE_MASK] => mask = variable,
            [TYPE_POINTER, ty, OUTPUT, pointee] => drop(pointees.insert(ty, pointee)),
            _ => {}
        }
        match *instruction {
            [VARIABLE, ty, variable, OUTPUT] if variable == mask => {
                patched.extend([CONSTANT, pointees[&ty], one, 1, TYPE_ARRAY, array, pointees[&ty], one]);
                patched.extend([TYPE_POINTER, pointer, OUTPUT, array, VARIABLE, pointer, mask, OUTPUT]);
            }
            // An entry point returns in one place, so there is one store.
            [STORE, variable, value] if variable == mask => {
                patched.extend([CONSTRUCT_FROM_ONE, array, wrapped, value, STORE, mask, wrapped]);
            }
            _ => patched.extend(instruction),
        }
    }
    patched
}
