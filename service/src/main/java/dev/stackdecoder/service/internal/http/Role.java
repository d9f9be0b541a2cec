package dev.stackdecoder.service.internal.http;

import io.javalin.security.RouteRole;

/** Who may use a route. The admin token may use all, and the triage token every GET. */
public enum Role implements RouteRole {
  ANYONE,
  /** A page, which checks the login itself. */
  BROWSER,
  // The holders of the tokens.
  ADMIN,
  UPLOAD,
  SYMBOLS,
  TRIAGE
}
