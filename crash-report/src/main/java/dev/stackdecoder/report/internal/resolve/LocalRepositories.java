package dev.stackdecoder.report.internal.resolve;

import dev.stackdecoder.core.internal.Folders;
import dev.stackdecoder.internal.FrameText;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Finds jars by name in the local Maven repository and in Gradle's cache.
 *
 * <p>A jar's name lacks its group, so the folders of groups and artifacts are listed, once. The far
 * more numerous folders of versions are opened only for an artifact whose name fits.
 */
final class LocalRepositories {
  private static final int MAX_GROUP_DEPTH = 12;

  private final UserFolders user;

  /** The folders that may be an artifact's, by their names. */
  private final TreeMap<String, List<Path>> artifacts = new TreeMap<>();

  private boolean listed;

  LocalRepositories(UserFolders user) {
    this.user = user;
  }

  /** The jars that the paths of another machine may mean. Several groups may have one name. */
  List<Path> jars(Collection<String> paths) {
    Set<Path> found = new LinkedHashSet<>();
    for (String path : paths) {
      List<Path> sameName = named(FrameText.fileName(path));
      List<Path> ofItsGroup = sameName.stream().filter(jar -> namesGroup(path, jar)).toList();
      found.addAll(ofItsGroup.isEmpty() ? sameName : ofItsGroup);
    }
    return List.copyOf(found);
  }

  /**
   * The jars that a library with a temporary name may have come from: {@code
   * sqlite-3.46.1.0-…-libsqlitejdbc.so} leads to version 3.46.1.0 of {@code sqlite-jdbc}.
   */
  List<Path> jarsOfLibrary(String name) {
    Matcher start = Pattern.compile("([a-z]{3,30})-(\\d+(?:\\.\\d+)+)-").matcher(name);
    if (!start.lookingAt()) {
      return List.of();
    }
    list();
    List<Path> found = new ArrayList<>();
    for (String artifact : artifacts.subMap(start.group(1), start.group(1) + ".").keySet()) {
      found.addAll(named(artifact + "-" + start.group(2) + ".jar"));
    }
    return found;
  }

  /** Whether a path leads through a repository's folders for the group and artifact of a jar. */
  private static boolean namesGroup(String path, Path jar) {
    String given = path.replace('\\', '/').replace('/', '.');
    String own = jar.toString().replace('\\', '/').replace('/', '.');
    for (String root : List.of(".repository.", ".files-2.1.")) {
      int start = given.lastIndexOf(root);
      Matcher version = Pattern.compile("\\.\\d").matcher(given);
      if (start >= 0 && version.find(start + root.length())) {
        return own.contains(given.substring(start + root.length() - 1, version.end()));
      }
    }
    return false;
  }

  /** A name is {@code ARTIFACT-VERSION[-CLASSIFIER].jar}, and any part may hold dashes. */
  private List<Path> named(String name) {
    List<Path> found = new ArrayList<>();
    for (int dash = name.indexOf('-'); dash > 0; dash = name.indexOf('-', dash + 1)) {
      list();
      for (Path artifact : artifacts.getOrDefault(name.substring(0, dash), List.of())) {
        for (Path version : Folders.children(artifact)) {
          // The file of a deployed snapshot has a time where its folder has the word.
          String start = version.getFileName().toString().replaceFirst("SNAPSHOT$", "");
          if (name.startsWith(start, dash + 1)) {
            found.addAll(inVersion(version, name));
          }
        }
      }
    }
    return found;
  }

  /** Gradle has each file in a folder that is named after its hash. */
  private static List<Path> inVersion(Path version, String name) {
    List<Path> places = new ArrayList<>(Folders.resolve(version, name));
    Folders.children(version).forEach(hash -> places.addAll(Folders.resolve(hash, name)));
    return places.stream().filter(Files::isRegularFile).toList();
  }

  private void list() {
    if (listed) {
      return;
    }
    listed = true;
    user.mavenRepositories().forEach(repository -> listMavenGroup(repository, MAX_GROUP_DEPTH));
    for (Path cache : user.gradleCaches()) {
      for (Path group : Folders.children(cache)) {
        Folders.children(group).forEach(this::add);
      }
    }
  }

  /** No part of a group has a dot in its name, while files and nearly all versions do. */
  private void listMavenGroup(Path folder, int depth) {
    for (Path child : Folders.children(folder)) {
      add(child);
      if (depth > 0 && child.getFileName().toString().indexOf('.') < 0) {
        listMavenGroup(child, depth - 1);
      }
    }
  }

  private void add(Path folder) {
    artifacts
        .computeIfAbsent(folder.getFileName().toString(), unused -> new ArrayList<>())
        .add(folder);
  }
}
