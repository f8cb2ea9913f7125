#include "ingate/io/listing.h"

#include <sys/stat.h>
#include <unistd.h>

#include <vector>

#include "ingate/io/files.h"
#include "support/testing.h"

namespace ingate {
namespace {

using Names = std::vector<std::string>;
using testing::ElementsAre;

class ListingTest : public testing::Test {
 protected:
  void Make(const Names& names) {
    for (const std::string& name : names) temp.Write(name, "abc");
  }

  void Link(const std::string& name, const std::string& target) {
    std::filesystem::create_symlink(target, temp / name);
  }

  Result<Names> List(Names sources, const ListOptions& options = {}) {
    for (std::string& source : sources) source = temp / source;
    ARROW_ASSIGN_OR_RAISE(const auto files, ListSources(sources, options));
    Names names;
    for (const SourceFile& file : files) names.push_back(file.path.substr((temp / "").size()));
    return names;
  }

  TempFolder temp;
};

TEST_F(ListingTest, ExpandsFilesFoldersAndGlobs) {
  Make({"in/b.csv", "in/a.csv", "in/я.txt", "in/_SUCCESS", "in/.a.crc", "in/_tmp/x.csv",
        "in [2024]/a.csv", "in 2/a.csv", "{x}/a.csv", "deep/a.csv", "deep/x/b.csv",
        "deep/x/y/c.csv", "deep/.git/d.csv", "days/1/a.csv", "days/2/a.csv"});
  const std::vector<std::pair<Names, Names>> cases = {
      {{"in"}, {"in/a.csv", "in/b.csv", "in/я.txt"}},
      {{"in/b.csv", "in/", "in/../in/b.csv"}, {"in/b.csv", "in/a.csv", "in/я.txt"}},
      {{"in/*.csv"}, {"in/a.csv", "in/b.csv"}},
      {{"in/*"}, {"in/a.csv", "in/b.csv", "in/я.txt"}},
      {{"in/?.txt"}, {"in/я.txt"}},
      {{"in/[!a].csv"}, {"in/b.csv"}},
      {{"in/{b,z,{a,y}}.csv"}, {"in/a.csv", "in/b.csv"}},
      {{"{in/a,deep/x/b}.csv"}, {"deep/x/b.csv", "in/a.csv"}},
      {{"in/_SUCCESS", "in/_tmp"}, {"in/_SUCCESS", "in/_tmp/x.csv"}},
      {{"in/_S*"}, {"in/_SUCCESS"}},
      {{"in [2024]/a.csv"}, {"in [2024]/a.csv"}},
      {{"in [2024]/*.csv"}, {"in [2024]/a.csv"}},
      {{"{x}/*.csv"}, {"{x}/a.csv"}},
      {{"deep/**/*.csv"}, {"deep/a.csv", "deep/x/b.csv", "deep/x/y/c.csv"}},
      {{"deep/**"}, {"deep/a.csv", "deep/x/b.csv", "deep/x/y/c.csv"}},
      {{"**/y/*"}, {"deep/x/y/c.csv"}},
      {{"days"}, {"days/1/a.csv", "days/2/a.csv"}},
      {{"days/*/"}, {"days/1/a.csv", "days/2/a.csv"}},
  };
  for (const auto& [sources, expected] : cases) {
    EXPECT_EQ(Must(List(sources)), expected) << sources[0];
  }
  EXPECT_THAT(Must(List({"in"}, {.name_filter = "{a.*,*.txt}"})),
              ElementsAre("in/a.csv", "in/я.txt"));
}

TEST_F(ListingTest, SubFoldersBesideFilesNeedADecision) {
  Make({"in/a.csv", "in/old/b.csv"});
  EXPECT_THAT(List({"in"}), FailsWith(ErrorKind::kUsage, "recursiveFileLookup"));
  EXPECT_THAT(Must(List({"in"}, {.recursive = true})), ElementsAre("in/a.csv", "in/old/b.csv"));
  EXPECT_THAT(Must(List({"in"}, {.recursive = false})), ElementsAre("in/a.csv"));
}

TEST_F(ListingTest, NothingThere) {
  std::filesystem::create_directory(temp / "empty");
  EXPECT_THAT(Must(List({"empty"})), ElementsAre());
  for (const char* source : {"gone.csv", "empty/*.csv", "gone/**"}) {
    EXPECT_THAT(List({source}), FailsWith(ErrorKind::kCouldNotRun, "[PATH_NOT_FOUND]"));
  }
  EXPECT_THAT(ListSources(Names{"s3://bucket/*.csv"}, {}), FailsWith(ErrorKind::kUsage, "URL"));
  std::string braces;
  for (int i = 0; i < 40; ++i) braces += "{a,b}";
  EXPECT_THAT(List({braces}), FailsWith(ErrorKind::kUsage, "too many"));
}

TEST_F(ListingTest, ResolvesLinksAndEndsTheirLoops) {
  Make({"in/a.csv", "other/b.csv"});
  Link("in/again", ".");
  Link("in/self", "self");
  Link("in/link.csv", "../other/b.csv");
  for (const char* source : {"in", "in/**/*.csv", "in/**"}) {
    EXPECT_THAT(Must(List({source})), ElementsAre("in/a.csv", "other/b.csv")) << source;
  }
  Link("in/broken.csv", "gone");
  EXPECT_THAT(List({"in"}), FailsWith(ErrorKind::kCouldNotRun, "broken.csv is a link"));
}

TEST_F(ListingTest, APipeStandsAlone) {
  const std::string file = temp.Write("a.csv", "abc");
  ASSERT_EQ(mkfifo((temp / "pipe").c_str(), 0600), 0);
  for (const std::string& source : Names{"-", "/dev/stdin", "/dev/fd/1", temp / "pipe"}) {
    const SourceFile listed = Must(ListSources(Names{source}, {})).at(0);
    EXPECT_TRUE(listed.read_once);
    EXPECT_EQ(listed.path, source.ends_with("pipe") ? source : kStandardInput);
    EXPECT_EQ(listed.descriptor, source == "/dev/fd/1" ? 1 : 0);
    EXPECT_THAT(ListSources(Names{file, source}, {}), FailsWith(ErrorKind::kUsage, "only source"));
  }
}

TEST_F(ListingTest, OnlyASettledFileHasAStamp) {
  const SourceFile fresh = Must(ListSources(Names{temp.Write("a.csv", "abc")}, {})).at(0);
  EXPECT_EQ(fresh.size, 3);
  EXPECT_EQ(fresh.stamp, "");
  const SourceFile old = Must(ListSources(Names{"/bin/sh"}, {})).at(0);
  EXPECT_THAT(old.stamp, testing::StartsWith(std::to_string(old.size) + ":"));
}

TEST_F(ListingTest, FilePlumbing) {
  const std::string content(10'000, 'x');
  EXPECT_EQ(Must(ReadWholeFile(temp.Write("real/a", content))), content);
  EXPECT_THAT(ReadWholeFile(temp / "real"), FailsWith(ErrorKind::kCouldNotRun, "Cannot read"));
  Link("link", "real");
  EXPECT_EQ(Must(AbsolutePath(temp / "link/new/./table//")), temp / "real/new/table");
  EXPECT_EQ(Must(AbsolutePath(temp / "gone/../link")), temp / "real");
  EXPECT_EQ(Must(AbsolutePath("new")), std::filesystem::current_path() / "new");
  EXPECT_EQ(Must(AbsolutePath("/")), "/");
}

}  // namespace
}  // namespace ingate
