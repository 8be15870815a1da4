//! A plugin for qemu 7 that prints how many instructions its guest ran.

use std::ffi::c_void;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

type Block = *mut c_void;

// SAFETY: these are the signatures of qemu's plugin interface, and each is called only with what qemu handed over.
unsafe extern "C" {
    safe fn qemu_plugin_register_vcpu_tb_trans_cb(id: u64, on_translation: extern "C" fn(u64, Block));
    safe fn qemu_plugin_register_vcpu_tb_exec_cb(
        block: Block,
        on_run: extern "C" fn(u32, usize),
        flags: i32,
        data: usize,
    );
    safe fn qemu_plugin_register_atexit_cb(id: u64, on_exit: extern "C" fn(u64, usize), data: usize);
    safe fn qemu_plugin_tb_n_insns(block: Block) -> usize;
}

static INSTRUCTIONS: AtomicUsize = AtomicUsize::new(0);

extern "C" fn on_run(_processor: u32, instructions: usize) {
    INSTRUCTIONS.fetch_add(instructions, Relaxed);
}

extern "C" fn on_translation(_id: u64, block: Block) {
    qemu_plugin_register_vcpu_tb_exec_cb(block, on_run, 0, qemu_plugin_tb_n_insns(block));
}

extern "C" fn on_exit(_id: u64, _data: usize) {
    println!("instructions {}", INSTRUCTIONS.load(Relaxed));
}

// SAFETY: qemu looks for these two names, and defines neither.
#[unsafe(export_name = "qemu_plugin_version")]
static VERSION: i32 = 1;

#[unsafe(export_name = "qemu_plugin_install")]
extern "C" fn install(id: u64, _info: *const c_void, _count: i32, _arguments: *const c_void) -> i32 {
    qemu_plugin_register_vcpu_tb_trans_cb(id, on_translation);
    qemu_plugin_register_atexit_cb(id, on_exit, 0);
    0
}
