package dev.stackdecoder.service.internal;

import dev.stackdecoder.service.internal.store.Store;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.core.instrument.binder.system.ProcessorMetrics;
import io.micrometer.core.instrument.binder.system.UptimeMetrics;

/** The gauges. Counters and timers are with what they count. */
final class Metrics {
  private Metrics() {}

  static void watch(MeterRegistry meters, Store store) {
    Gauge.builder("stackdecoder.jobs.waiting", store.jobs()::size)
        .description("Reports that wait to be decoded, on all nodes")
        .register(meters);
    new JvmMemoryMetrics().bindTo(meters);
    new ProcessorMetrics().bindTo(meters);
    new UptimeMetrics().bindTo(meters);
  }
}
