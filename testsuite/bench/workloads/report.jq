# Sum up the packages by section, and find the busiest maintainers and the most needed packages.
def most: group_by(.) | map({name: .[0], count: length}) | sort_by(-.count) | .[:20];
{
  sections: group_by(.Section) | map({name: .[0].Section, count: length, bytes: map(.Size | tonumber) | add}),
  maintainers: map(.Maintainer) | most,
  needed: [.[].Depends // empty | split(", ")[] | split(" ")[0]] | most
}
