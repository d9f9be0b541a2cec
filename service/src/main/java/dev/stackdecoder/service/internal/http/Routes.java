package dev.stackdecoder.service.internal.http;

import io.javalin.config.RoutesConfig;

/** A set of routes. */
public interface Routes {
  void addTo(RoutesConfig routes);
}
