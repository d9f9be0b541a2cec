package dev.stackdecoder.service.internal.pages;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.stackdecoder.service.internal.http.Role;
import dev.stackdecoder.service.internal.http.Tokens;
import dev.stackdecoder.service.internal.store.Credentials;
import dev.stackdecoder.service.internal.store.Ids;
import dev.stackdecoder.service.internal.work.Problem;
import io.javalin.http.Context;
import io.javalin.http.Cookie;
import io.javalin.http.SameSite;
import java.security.MessageDigest;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Logins. The cookie is random, and each form carries a CSRF token derived from it. */
public record Sessions(Tokens tokens, Credentials credentials) {
  private static final String COOKIE = "stackdecoder-session";
  private static final Duration LIFE = Duration.ofDays(14);
  private static final List<Role> LOGINS = List.of(Role.ADMIN, Role.TRIAGE);

  boolean logIn(Context request, String token) {
    Role role = tokens.roleOf(token);
    if (role == null || !LOGINS.contains(role)) {
      return false;
    }
    String cookie = Ids.random();
    credentials.openSession(tokens.sessionDigest(cookie, role), LIFE);
    boolean secure = Pages.isHttps(request);
    request.cookie(
        new Cookie(COOKIE, cookie, "/", (int) LIFE.toSeconds(), secure, true, null, SameSite.LAX));
    return true;
  }

  void logOut(Context request) {
    LOGINS.forEach(role -> credentials.closeSession(tokens.sessionDigest(cookie(request), role)));
    request.removeCookie(COOKIE, "/");
  }

  /** The role of the token that the visitor logged in with, or else {@link Role#ANYONE}. */
  Role login(Context request) {
    String cookie = cookie(request);
    for (Role role : LOGINS) {
      if (!cookie.isEmpty() && credentials.isOpen(tokens.sessionDigest(cookie, role))) {
        return role;
      }
    }
    return Role.ANYONE;
  }

  static String formToken(Context request) {
    return cookie(request).isEmpty() ? "" : Ids.sha256("form " + cookie(request));
  }

  static void checkFormToken(Context request, @Nullable String given) {
    if (given == null
        || !MessageDigest.isEqual(given.getBytes(UTF_8), formToken(request).getBytes(UTF_8))) {
      throw new Problem(403, "this form belongs to another login; load its page again");
    }
  }

  private static String cookie(Context request) {
    return requireNonNullElse(request.cookie(COOKIE), "");
  }
}
