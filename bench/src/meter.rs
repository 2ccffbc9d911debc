//! A waPC host that only measures. Like Kubewarden, it makes a new instance for every request.

use std::cell::OnceCell;
use std::num::NonZero;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use cpu_time::ThreadTime;
use wasmtime_provider::wasmtime::error::Context;
use wasmtime_provider::wasmtime::{
    Caller, Config, Engine, InstancePre, Linker, Memory, Module, OptLevel, RegallocAlgorithm,
    Result, Store, WasmBacktrace,
};

use crate::cluster::Cluster;
use crate::workload::Workload;

const OPERATION: &[u8] = b"validate";

/// A module, compiled twice: counting fuel would distort its time.
pub struct Meter {
    pub bytes: Vec<u8>,
    counted: InstancePre<Exchange>,
    timed: OnceCell<InstancePre<Exchange>>,
}

/// What one request costs on any machine.
pub struct Cost {
    pub fuel: u64,
    /// Linear memory never shrinks, so its last size is its peak.
    pub memory_bytes: usize,
    pub reply: Vec<u8>,
}

#[derive(Default)]
struct Exchange {
    payload: Vec<u8>,
    reply: Vec<u8>,
    cluster: Cluster,
    looked_up: Arc<[u8]>,
    memory: Option<Memory>,
}

impl Meter {
    pub fn load(path: &Path) -> Result<Self> {
        let bytes = std::fs::read(path).with_context(|| format!("reading {}", path.display()))?;
        let mut counted = Config::new();
        // Fuel counts wasm instructions, so the machine code may be quick to make and slow.
        counted
            .cranelift_opt_level(OptLevel::None)
            .cranelift_regalloc_algorithm(RegallocAlgorithm::SinglePass)
            .consume_fuel(true)
            .wasm_backtrace_max_frames(NonZero::new(1_000));
        Ok(Meter {
            counted: link(&counted, &bytes)?,
            timed: OnceCell::new(),
            bytes,
        })
    }

    pub fn cost(&self, workload: &Workload) -> Result<Cost> {
        let mut store = store(&self.counted, workload);
        store.set_fuel(u64::MAX)?;
        call(&self.counted, &mut store)?;
        let memory = store.data().memory.context("the module has no memory")?;
        Ok(Cost {
            fuel: u64::MAX - store.get_fuel()?,
            memory_bytes: memory.data_size(&store),
            reply: store.into_data().reply,
        })
    }

    /// Processor time from making the instance to having the reply, which other load changes
    /// far less than it does the clock.
    pub fn time(&self, workload: &Workload) -> Result<Duration> {
        let timed = match self.timed.get() {
            Some(timed) => timed,
            None => {
                // Kubewarden enforces its time limit with epochs.
                let timed = link(Config::new().epoch_interruption(true), &self.bytes)?;
                self.timed.get_or_init(|| timed)
            }
        };
        let mut store = store(timed, workload);
        store.set_epoch_deadline(1);
        let start = ThreadTime::now();
        call(timed, &mut store)?;
        Ok(start.elapsed())
    }

    /// The functions that are running when this much fuel is spent, innermost first.
    pub fn stack_at(&self, workload: &Workload, fuel: u64) -> Result<Vec<String>> {
        let mut store = store(&self.counted, workload);
        store.set_fuel(fuel)?;
        let Err(trap) = call(&self.counted, &mut store) else {
            return Ok(Vec::new());
        };
        let Some(trace) = trap.downcast_ref::<WasmBacktrace>() else {
            return Err(trap);
        };
        let frames = trace.frames().iter();
        let names = frames.map(|frame| frame.func_name().map(str::to_owned));
        names
            .collect::<Option<_>>()
            .context("the module is stripped of its function names")
    }
}

fn store(module: &InstancePre<Exchange>, workload: &Workload) -> Store<Exchange> {
    let exchange = Exchange {
        payload: workload.payload.clone(),
        cluster: workload.cluster.clone(),
        ..Exchange::default()
    };
    Store::new(module.module().engine(), exchange)
}

fn call(module: &InstancePre<Exchange>, store: &mut Store<Exchange>) -> Result<()> {
    let instance = module.instantiate(&mut *store)?;
    store.data_mut().memory = instance.get_memory(&mut *store, "memory");
    let init = instance.get_typed_func::<(), ()>(&mut *store, "wapc_init")?;
    init.call(&mut *store, ())?;
    let guest_call = instance.get_typed_func::<(u32, u32), u32>(&mut *store, "__guest_call")?;
    let lengths = (OPERATION.len() as u32, store.data().payload.len() as u32);
    guest_call.call(store, lengths).map(drop)
}

/// A guest error or a failed lookup traps, and so fails the benchmark.
fn link(config: &Config, bytes: &[u8]) -> Result<InstancePre<Exchange>> {
    let engine = Engine::new(config)?;
    let module = Module::new(&engine, bytes)?;
    let mut linker = Linker::new(&engine);
    linker.func_wrap("wapc", "__guest_request", give_request)?;
    linker.func_wrap("wapc", "__guest_response", take_reply)?;
    linker.func_wrap("wapc", "__host_call", look_up)?;
    linker.func_wrap("wapc", "__host_response", give_looked_up)?;
    linker.func_wrap(
        "wapc",
        "__host_response_len",
        |caller: Caller<'_, Exchange>| caller.data().looked_up.len() as u32,
    )?;
    linker.define_unknown_imports_as_traps(&module)?;
    linker.instantiate_pre(&module)
}

fn give_request(mut caller: Caller<'_, Exchange>, operation: u32, payload: u32) {
    if let Some(memory) = caller.data().memory {
        let (bytes, exchange) = memory.data_and_store_mut(&mut caller);
        for (start, part) in [(operation, OPERATION), (payload, &exchange.payload)] {
            bytes[start as usize..][..part.len()].copy_from_slice(part);
        }
    }
}

fn take_reply(mut caller: Caller<'_, Exchange>, start: u32, length: u32) {
    if let Some(memory) = caller.data().memory {
        let (bytes, exchange) = memory.data_and_store_mut(&mut caller);
        exchange.reply = bytes[start as usize..][..length as usize].to_vec();
    }
}

/// The first six arguments name the operation, which the query's own keys tell as well.
#[expect(clippy::too_many_arguments, reason = "waPC sets the signature")]
fn look_up(
    mut caller: Caller<'_, Exchange>,
    _: u32,
    _: u32,
    _: u32,
    _: u32,
    _: u32,
    _: u32,
    start: u32,
    length: u32,
) -> Result<u32> {
    let memory = caller.data().memory.context("the module has no memory")?;
    let (bytes, exchange) = memory.data_and_store_mut(&mut caller);
    exchange.looked_up = (exchange.cluster).answer(&bytes[start as usize..][..length as usize])?;
    Ok(1)
}

fn give_looked_up(mut caller: Caller<'_, Exchange>, start: u32) {
    if let Some(memory) = caller.data().memory {
        let (bytes, exchange) = memory.data_and_store_mut(&mut caller);
        bytes[start as usize..][..exchange.looked_up.len()].copy_from_slice(&exchange.looked_up);
    }
}
