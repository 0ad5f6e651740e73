# Confined grading for macOS and Windows. docs/gradescope.md shows how to build and run it.
FROM debian:bookworm-slim

COPY . /root/source
RUN bash /root/source/knncourse/classroom/gradescope/files/setup.sh /root/source

ENV PATH=/opt/knncourse/bin:$PATH LANG=C.UTF-8
# A shared folder may ignore file modes, so it goes below one that only root can enter.
WORKDIR /root/course
ENTRYPOINT ["knncourse"]
