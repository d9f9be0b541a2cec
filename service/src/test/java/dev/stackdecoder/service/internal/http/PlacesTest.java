package dev.stackdecoder.service.internal.http;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stackdecoder.testing.Background;
import java.time.Duration;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class PlacesTest {
  private static int takeAll(Places places, String owner) throws InterruptedException {
    int taken = 0;
    while (places.take(owner, Duration.ZERO)) {
      taken++;
    }
    return taken;
  }

  @Test
  void eachOwnerLeavesHalfOfWhatItFinds() throws Exception {
    Places places = new Places(8);
    assertThat(takeAll(places, "a")).isEqualTo(4);
    assertThat(takeAll(places, "b")).isEqualTo(2);
    assertThat(takeAll(places, "c")).isEqualTo(1);
    assertThat(takeAll(places, "d")).isEqualTo(1);
    assertThat(takeAll(places, "e")).isZero();
    for (int held = 4; held > 0; held--) {
      places.leave("a");
    }
    assertThat(takeAll(places, "a")).isEqualTo(2);
  }

  @Test
  void whoWaitsGetsThePlaceThatIsLeft() throws Exception {
    Places places = new Places(1);
    assertThat(takeAll(places, "a")).isOne();
    FutureTask<Boolean> second = new FutureTask<>(() -> places.take("b", Duration.ofHours(1)));
    Thread waiter = new Thread(second);
    waiter.setDaemon(true);
    waiter.start();
    Background.await("it to wait", () -> waiter.getState() == Thread.State.TIMED_WAITING);
    places.leave("a");
    assertThat(second.get(1, TimeUnit.MINUTES)).isTrue();
  }
}
