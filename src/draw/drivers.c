#include "draw/drivers.h"

#include <stdlib.h>

#include "base/worker.h"
#include "draw/gpu.h"

struct Drivers {
    Job job;
    Worker *worker;
    WGPUInstance instance; /* The drivers stay loaded for as long as it lasts. */
};

static void load(Job *job) {
    WGPUInstanceExtras extras = {.chain.sType = (WGPUSType)WGPUSType_InstanceExtras,
                                 .backends = WGPUInstanceBackend_Vulkan};
    ((Drivers *)job)->instance =
        wgpuCreateInstance(&(WGPUInstanceDescriptor){.nextInChain = &extras.chain});
}

Drivers *drivers_begin_loading(void) {
    Drivers *drivers = NEW(Drivers);
    /* Whoever names a backend may be avoiding a Vulkan driver that crashes. */
    if (getenv("BUTAI_GPU")) return drivers;
    *drivers = (Drivers){.job.run = load, .worker = worker_create()};
    worker_submit(drivers->worker, &drivers->job);
    return drivers;
}

void drivers_wait(Drivers *drivers) {
    if (drivers->worker) worker_wait(drivers->worker, &drivers->job);
}

void drivers_release(Drivers *drivers) {
    worker_destroy(drivers->worker);
    if (drivers->instance) wgpuInstanceRelease(drivers->instance);
    memory_free(drivers);
}
