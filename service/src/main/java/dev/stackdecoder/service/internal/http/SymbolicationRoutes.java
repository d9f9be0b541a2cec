package dev.stackdecoder.service.internal.http;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.JsonNode;
import dev.stackdecoder.Frame;
import dev.stackdecoder.Status;
import dev.stackdecoder.UnreadableFileException;
import dev.stackdecoder.internal.FrameText;
import dev.stackdecoder.service.internal.symbols.StoredSymbols;
import dev.stackdecoder.service.internal.work.Json;
import dev.stackdecoder.service.internal.work.Problem;
import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Mozilla's symbolication API, version 5. Offsets are looked up as they are given. */
public final class SymbolicationRoutes implements Routes {
  private static final int NO_MODULE = -1;
  private static final int MAX_MODULES = 1000;
  private static final int MAX_MODULE_LENGTH = 500;
  private static final int BYTES_PER_FRAME = 128;

  private final StoredSymbols symbols;
  private final Bodies bodies;
  private final int maxFrames;

  private record Module(String name, String debugId) {
    String key() {
      return name + "/" + debugId;
    }
  }

  private record Address(@Nullable Module module, long offset) {}

  private record Job(List<Module> modules, List<List<Address>> stacks) {}

  public SymbolicationRoutes(StoredSymbols symbols, Bodies bodies, int maxFrames) {
    this.symbols = symbols;
    this.bodies = bodies;
    this.maxFrames = maxFrames;
  }

  @Override
  public void addTo(RoutesConfig routes) {
    int limit = (int) Math.min(1 << 30, (1 << 20) + (long) maxFrames * BYTES_PER_FRAME);
    routes.post(
        "/symbolicate/v5",
        request -> bodies.receiveJson(request, limit, root -> symbolicate(request, root)));
  }

  private void symbolicate(Context request, JsonNode root) throws IOException {
    List<Job> jobs =
        root.has("jobs")
            ? items(root.path("jobs"), "jobs").map(SymbolicationRoutes::job).toList()
            : List.of(job(root));
    Map<Address, Frame> frames = new HashMap<>();
    Map<Module, String> found = decode(jobs, frames);
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    try (JsonGenerator json = Json.MAPPER.createGenerator(out)) {
      json.writeStartObject();
      json.writeArrayFieldStart("results");
      for (Job job : jobs) {
        write(json, job, frames, found);
      }
      json.writeEndArray();
      json.writeEndObject();
    }
    request.contentType("application/json").result(out.toByteArray());
  }

  private static Job job(JsonNode job) {
    List<Module> modules =
        items(job.path("memoryMap"), "memoryMap").map(SymbolicationRoutes::module).toList();
    return new Job(
        modules,
        items(job.path("stacks"), "stacks")
            .map(stack -> items(stack, "a stack").map(frame -> address(frame, modules)).toList())
            .toList());
  }

  private static Stream<JsonNode> items(JsonNode list, String what) {
    if (!list.isArray()) {
      throw new Problem(400, what + " must be a list");
    }
    return list.valueStream();
  }

  private static Module module(JsonNode pair) {
    if (pair.size() != 2 || !pair.path(0).isTextual() || !pair.path(1).isTextual()) {
      throw new Problem(400, "a module must be [debugName, debugId]");
    }
    Module module = new Module(pair.path(0).asText(), pair.path(1).asText());
    // The answer repeats the name in each frame.
    if (module.key().length() > MAX_MODULE_LENGTH) {
      throw new Problem(
          400, "a module's name and id may have " + MAX_MODULE_LENGTH + " characters");
    }
    return module;
  }

  private static Address address(JsonNode pair, List<Module> modules) {
    JsonNode index = pair.path(0);
    JsonNode offset = pair.path(1);
    if (pair.size() != 2
        || !index.isInt()
        || index.asInt() < NO_MODULE
        || index.asInt() >= modules.size()) {
      throw new Problem(
          400, "a frame must be [moduleIndex, offset], with an index into memoryMap or -1");
    }
    if (!offset.isIntegralNumber() || offset.bigIntegerValue().bitLength() > Long.SIZE) {
      throw new Problem(400, "an offset must be a whole number of up to 64 bits");
    }
    return new Address(
        index.asInt() == NO_MODULE ? null : modules.get(index.asInt()), offset.asLong());
  }

  /** Decodes into {@code frames}. Returns the binary's name for each module that was found. */
  private Map<Module, String> decode(List<Job> jobs, Map<Address, Frame> frames) {
    List<Address> all =
        jobs.stream().flatMap(job -> job.stacks().stream()).flatMap(List::stream).toList();
    Map<Module, List<Address>> byModule = new HashMap<>();
    for (Address address : all) {
      if (address.module() != null) {
        byModule.computeIfAbsent(address.module(), unused -> new ArrayList<>()).add(address);
      }
    }
    if (all.size() > maxFrames || byModule.size() > MAX_MODULES) {
      throw new Problem(
          413, "a request may have " + maxFrames + " frames in " + MAX_MODULES + " modules");
    }

    Map<Module, String> found = new HashMap<>();
    byModule.forEach((module, addresses) -> decode(module, addresses, frames, found));
    return found;
  }

  private void decode(
      Module module,
      List<Address> addresses,
      Map<Address, Frame> frames,
      Map<Module, String> found) {
    try {
      StoredSymbols.StoredModule stored = symbols.byDebugId(module.name(), module.debugId());
      if (stored != null) {
        long[] offsets = addresses.stream().mapToLong(Address::offset).toArray();
        Iterator<Frame> answers = stored.decoder().decodeAll(offsets).iterator();
        addresses.forEach(address -> frames.put(address, answers.next()));
        found.put(module, stored.name(module.name()));
      }
    } catch (UnreadableFileException e) {
      // The protocol can only say that the module was not found.
    }
  }

  private static void write(
      JsonGenerator json, Job job, Map<Address, Frame> frames, Map<Module, String> found)
      throws IOException {
    Set<@Nullable Module> used = new HashSet<>();
    json.writeStartObject();
    json.writeArrayFieldStart("stacks");
    for (List<Address> stack : job.stacks()) {
      json.writeStartArray();
      for (int i = 0; i < stack.size(); i++) {
        Address address = stack.get(i);
        used.add(address.module());
        Module module = address.module();
        String name = module == null ? "<unknown>" : found.getOrDefault(module, module.name());
        writeFrame(json, i, name, address, frames.get(address));
      }
      json.writeEndArray();
    }
    json.writeEndArray();
    json.writeObjectFieldStart("found_modules");
    for (Module module : new LinkedHashSet<>(job.modules())) {
      json.writeObjectField(module.key(), used.contains(module) ? found.containsKey(module) : null);
    }
    json.writeEndObject();
    json.writeEndObject();
  }

  private static void writeFrame(
      JsonGenerator json, int index, String module, Address address, @Nullable Frame frame)
      throws IOException {
    json.writeStartObject();
    json.writeNumberField("frame", index);
    json.writeStringField("module", module);
    json.writeStringField("module_offset", FrameText.hex(address.offset()));
    if (frame != null && frame.status() == Status.RESOLVED) {
      writeLocation(json, frame.function(), frame.file(), frame.line());
      json.writeStringField("function_offset", FrameText.hex(frame.offset()));
      if (!frame.inlines().isEmpty()) {
        json.writeArrayFieldStart("inlines");
        for (Frame.Inline inline : frame.inlines()) {
          json.writeStartObject();
          writeLocation(json, inline.function(), inline.file(), inline.line());
          json.writeEndObject();
        }
        json.writeEndArray();
      }
    }
    json.writeEndObject();
  }

  private static void writeLocation(
      JsonGenerator json, @Nullable String function, @Nullable String file, int line)
      throws IOException {
    if (function != null) {
      json.writeStringField("function", ReturnTypes.without(function));
    }
    if (file != null) {
      json.writeStringField("file", file);
    }
    if (line != 0) {
      json.writeNumberField("line", line);
    }
  }
}
