package dev.stackdecoder.core.internal;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * A Caffeine cache that starts as a plain map. Loading Caffeine takes longer than a first answer,
 * and a few entries need no eviction.
 */
final class BoundedCache<K, V> {
  private static final int FEW = 200;

  private final int size;
  private final Map<K, V> few = new ConcurrentHashMap<>();
  private volatile @Nullable Cache<K, V> many;

  BoundedCache(int size) {
    this.size = size;
  }

  /** Counts hits from the start. */
  synchronized void watch(String name, Meters meters) {
    meters.watch(name, grow(true));
  }

  @Nullable V get(K key) {
    Cache<K, V> cache = many;
    return cache == null ? few.get(key) : cache.getIfPresent(key);
  }

  /** The value that the key has afterwards. */
  synchronized V putIfAbsent(K key, V value) {
    if (many == null && few.size() >= Math.min(FEW, size)) {
      grow(false);
    }
    V known = entries().putIfAbsent(key, value);
    return known != null ? known : value;
  }

  synchronized void remove(K key, V value) {
    entries().remove(key, value);
  }

  synchronized void clear() {
    entries().clear();
  }

  private Map<K, V> entries() {
    Cache<K, V> cache = many;
    return cache == null ? few : cache.asMap();
  }

  private Cache<K, V> grow(boolean counted) {
    // Upkeep runs in the caller, since a guest starts no pool in its host.
    Caffeine<Object, Object> builder =
        Caffeine.newBuilder().maximumSize(size).executor(Runnable::run);
    Cache<K, V> cache = (counted ? builder.recordStats() : builder).build();
    cache.putAll(few);
    many = cache;
    few.clear();
    return cache;
  }
}
