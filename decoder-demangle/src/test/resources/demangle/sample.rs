// Gives rustc a reason to write each production of its two manglings.
#![allow(dead_code, uncommon_codepoints, mixed_script_confusables)]
use std::collections::HashMap;
use std::fmt::Debug;

#[inline(never)]
fn named<T: ?Sized>() -> usize {
    std::any::type_name::<T>().len()
}

#[inline(never)]
fn constants<const N: usize, const I: i8, const B: bool, const C: char>() -> usize {
    N + I as usize + B as usize + C as usize
}

#[inline(never)]
fn größe_測定() -> usize {
    std::env::args().count()
}

struct Grid<T, const N: usize>([T; N]);

impl<T: Debug, const N: usize> Grid<T, N> {
    fn show(&self) -> String {
        self.0.iter().map(|cell| format!("{:?}", cell)).collect()
    }
}

impl<T, const N: usize> Drop for Grid<T, N> {
    fn drop(&mut self) {}
}

fn main() {
    let mut sizes = HashMap::new();
    sizes.insert("types", named::<(u8,)>() + named::<(i128, f32, (), *const str, *mut [char])>());
    sizes.insert("fn", named::<for<'a, 'b> fn(&'a u8, &'b mut u16) -> &'a u8>());
    sizes.insert("c", named::<unsafe extern "C" fn(i32, ...) -> !>());
    sizes.insert("dyn", named::<dyn Iterator<Item = u64> + Send>());
    sizes.insert("bound", named::<Box<dyn for<'a> Fn(&'a str) -> isize>>());
    sizes.insert("const", constants::<3, -7, true, 'x'>() + constants::<0, 0, false, '\n'>());
    sizes.insert("unicode", größe_測定());
    let boxed: Box<dyn FnOnce() -> String + Send> = Box::new(|| Grid([1.5f64; 2]).show());
    println!("{:?} {:?}", sizes, std::thread::spawn(boxed).join());
}
