#pragma once

#include "grading/intake/class_export.hpp"

namespace lockstep::grading {

/// A file of a student's that may hold source code or a launch's settings.
struct SourceFile {
  /// As the student knows it: "work.zip/Lesson 1/copy.cu".
  fs::path path;
  /// As clean text.
  std::string text;
  /// Why it has no text, in whole sentences.
  std::string obstacle;
  /// The obstacle is this machine's, and says nothing of the work.
  bool is_closed = false;
};

/// What one student handed in, with archives opened and the course's own files left out.
struct Inventory {
  /// Those nearest the top come first.
  std::vector<SourceFile> files;
  /// Files in which work might have been pasted, such as documents and pictures.
  std::vector<std::string> documents;
  /// On what could not be searched.
  std::vector<std::string> notes;
  /// Set if the grader may not read one of the folders.
  std::string closed_folder;
};

/// Follows no link that leads out of the student's folder, since it could lead to the answers.
Inventory take_inventory(const HandIn& hand_in);

}  // namespace lockstep::grading
