package dev.stackdecoder.client.internal.spool;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.stackdecoder.UnreadableFileException;
import dev.stackdecoder.agent.internal.PlainFiles;
import dev.stackdecoder.report.internal.parse.LogParser;
import dev.stackdecoder.report.internal.scrub.Scrubber;
import dev.stackdecoder.report.internal.upload.ContextJson;
import dev.stackdecoder.report.internal.upload.Submission;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.Properties;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;
import org.jspecify.annotations.Nullable;

/**
 * A scrubbed report with all that sending it takes.
 *
 * @param key its idempotency key
 */
public record Parcel(String key, String app, @Nullable String appVersion, Submission crash) {
  private static final String LABEL = "report.properties";
  private static final String CONTEXT = "context.json";
  private static final String LOG = "log";

  byte[] zipped() throws IOException {
    StringBuilder label = new StringBuilder();
    PlainFiles.addProperty(label, "key", key);
    PlainFiles.addProperty(label, "app", app);
    PlainFiles.addProperty(label, "appVersion", appVersion);
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ZipOutputStream zip = new ZipOutputStream(bytes)) {
      zip.putNextEntry(new ZipEntry(LABEL));
      zip.write(label.toString().getBytes(UTF_8));
      zip.putNextEntry(new ZipEntry(CONTEXT));
      zip.write(ContextJson.write(crash.context()));
      zip.putNextEntry(new ZipEntry(LOG));
      zip.write(crash.log());
    }
    return bytes.toByteArray();
  }

  /** Throws {@link ZipException} for one that is damaged. */
  public static Parcel read(Path file) throws IOException {
    try (ZipFile zip = new ZipFile(file.toFile())) {
      Properties label = PlainFiles.properties(new String(entry(zip, LABEL), UTF_8));
      String key = label.getProperty("key", "");
      if (!key.matches("[!-~]+")) {
        throw new ZipException("it has no key");
      }
      return new Parcel(
          key,
          label.getProperty("app", "default"),
          label.getProperty("appVersion"),
          Submission.scrubbed(
              entry(zip, LOG), ContextJson.read(entry(zip, CONTEXT)), Scrubber.Dumps.KEEP));
    } catch (UnreadableFileException | EOFException e) {
      throw new ZipException(e.getMessage());
    }
  }

  private static byte[] entry(ZipFile zip, String name) throws IOException {
    ZipEntry entry = zip.getEntry(name);
    if (entry == null) {
      throw new ZipException("it has no " + name);
    }
    try (InputStream in = zip.getInputStream(entry)) {
      return in.readNBytes(LogParser.MAX_BYTES);
    }
  }
}
