import django.db.models.deletion
import django.utils.timezone
import studies.models.study
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('search', '0001_initial'),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name='Answer',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('item', models.CharField(max_length=40)),
                ('number', models.FloatField(null=True)),
                ('text', models.TextField(blank=True)),
                ('late', models.BooleanField(default=False)),
            ],
        ),
        migrations.CreateModel(
            name='Heartbeat',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('at', models.DateTimeField()),
            ],
        ),
        migrations.CreateModel(
            name='Outage',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('started_at', models.DateTimeField()),
                ('ended_at', models.DateTimeField()),
            ],
            options={
                'ordering': ['-started_at'],
            },
        ),
        migrations.CreateModel(
            name='Run',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('cohort', models.PositiveIntegerField()),
                ('mode', models.CharField(choices=[('live', 'Live'), ('pilot', 'Pilot'), ('preview', 'Preview'), ('simulated', 'Simulated')], max_length=10)),
                ('number', models.PositiveIntegerField()),
                ('status', models.CharField(choices=[('screening', 'Screening'), ('active', 'Active'), ('idle', 'Idle'), ('completed', 'Completed'), ('screened_out', 'Screened Out'), ('no_consent', 'No Consent'), ('full', 'Full'), ('withdrawn', 'Withdrawn')], default='screening', max_length=12)),
                ('sequence', models.PositiveSmallIntegerField(null=True)),
                ('holds_place', models.BooleanField(default=False)),
                ('surplus', models.BooleanField(default=False)),
                ('position', models.PositiveSmallIntegerField(default=1)),
                ('key', models.CharField(default=studies.models.study.new_key, max_length=40, unique=True)),
                ('withdrawal_code', models.CharField(blank=True, db_index=True, max_length=20)),
                ('channel', models.CharField(blank=True, max_length=12)),
                ('recruitment_id', models.CharField(blank=True, max_length=200)),
                ('recruitment_detail', models.JSONField(default=dict)),
                ('recruitment_hash', models.CharField(blank=True, max_length=64)),
                ('consent_text', models.TextField(blank=True)),
                ('consent_options', models.JSONField(default=dict)),
                ('consented_at', models.DateTimeField(null=True)),
                ('last_seen_at', models.DateTimeField(null=True)),
                ('finished_at', models.DateTimeField(null=True)),
                ('paid_at', models.DateTimeField(null=True)),
                ('excluded_at', models.DateTimeField(null=True)),
                ('exclusion_reason', models.TextField(blank=True)),
                ('interview', models.TextField(blank=True)),
                ('event_count', models.PositiveIntegerField(default=0)),
                ('rate_minute', models.PositiveIntegerField(default=0)),
                ('rate_count', models.PositiveIntegerField(default=0)),
            ],
            options={
                'ordering': ['number'],
            },
        ),
        migrations.CreateModel(
            name='Study',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('slug', models.SlugField(unique=True)),
                ('title', models.CharField(max_length=1000)),
                ('state', models.CharField(choices=[('draft', 'Draft'), ('open', 'Open'), ('paused', 'Paused'), ('closed', 'Closed')], default='draft', max_length=10)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('draft_json', models.TextField()),
                ('draft_yaml', models.TextField(blank=True)),
                ('pilot_key', models.CharField(default=studies.models.study.new_key, max_length=40)),
                ('lab_key', models.CharField(default=studies.models.study.new_key, max_length=40)),
                ('salt', models.CharField(default=studies.models.study.new_key, max_length=40)),
                ('erasures', models.PositiveIntegerField(default=0)),
            ],
            options={
                'verbose_name_plural': 'studies',
                'ordering': ['-created_at'],
            },
        ),
        migrations.CreateModel(
            name='Review',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('reported', models.BooleanField(default=False)),
                ('redacted_text', models.TextField(blank=True)),
                ('settled', models.PositiveSmallIntegerField(null=True)),
                ('answer', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, related_name='review', to='studies.answer')),
            ],
        ),
        migrations.CreateModel(
            name='RunStep',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('position', models.PositiveSmallIntegerField()),
                ('kind', models.CharField(max_length=16)),
                ('source', models.PositiveSmallIntegerField()),
                ('period', models.PositiveSmallIntegerField(null=True)),
                ('system', models.CharField(blank=True, max_length=40)),
                ('task', models.CharField(blank=True, max_length=40)),
                ('questionnaire', models.CharField(blank=True, max_length=40)),
                ('seconds', models.FloatField(null=True)),
                ('started_at', models.DateTimeField(null=True)),
                ('deadline', models.DateTimeField(null=True)),
                ('ended_at', models.DateTimeField(null=True)),
                ('timed_out', models.BooleanField(default=False)),
                ('lost_seconds', models.FloatField(default=0)),
                ('granted_seconds', models.FloatField(default=0)),
                ('notes', models.TextField(blank=True)),
                ('run', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='steps', to='studies.run')),
            ],
            options={
                'ordering': ['position'],
            },
        ),
        migrations.CreateModel(
            name='Event',
            fields=[
                ('id', models.BigAutoField(primary_key=True, serialize=False)),
                ('kind', models.CharField(choices=[('step_start', 'Step Start'), ('step_end', 'Step End'), ('page', 'Page'), ('tick', 'Tick'), ('untick', 'Untick'), ('query', 'Query'), ('feedback', 'Feedback'), ('open_paper', 'Open Paper'), ('open_author', 'Open Author'), ('browse', 'Browse'), ('search_error', 'Search Error'), ('save', 'Save'), ('unsave', 'Unsave'), ('time_granted', 'Time Granted'), ('enter', 'Enter'), ('resize', 'Resize'), ('leave', 'Leave'), ('view', 'View'), ('hover', 'Hover'), ('unfold', 'Unfold'), ('fold', 'Fold'), ('scroll', 'Scroll'), ('focus', 'Focus'), ('blur', 'Blur'), ('show', 'Show'), ('hide', 'Hide'), ('type', 'Type'), ('paste', 'Paste'), ('offline', 'Offline')], max_length=16)),
                ('at', models.BigIntegerField()),
                ('page', models.CharField(blank=True, max_length=32)),
                ('paper', models.TextField(blank=True)),
                ('rank', models.PositiveIntegerField(null=True)),
                ('value', models.BigIntegerField(null=True)),
                ('text', models.TextField(blank=True)),
                ('data', models.JSONField(null=True)),
                ('stream', models.CharField(blank=True, max_length=32)),
                ('number', models.PositiveIntegerField(null=True)),
                ('step', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='events', to='studies.runstep')),
            ],
        ),
        migrations.CreateModel(
            name='Draft',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('item', models.CharField(max_length=40)),
                ('text', models.TextField(blank=True)),
                ('revision', models.BigIntegerField()),
                ('step', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='drafts', to='studies.runstep')),
            ],
        ),
        migrations.AddField(
            model_name='answer',
            name='step',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='answers', to='studies.runstep'),
        ),
        migrations.CreateModel(
            name='SavedPaper',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('paper', models.TextField()),
                ('saved_at', models.DateTimeField()),
                ('step', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='saved_papers', to='studies.runstep')),
            ],
            options={
                'ordering': ['pk'],
            },
        ),
        migrations.CreateModel(
            name='Stream',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('key', models.CharField(max_length=32)),
                ('received', models.PositiveIntegerField(default=0)),
                ('highest', models.PositiveIntegerField(default=0)),
                ('sealed', models.BooleanField(default=False)),
                ('step', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='streams', to='studies.runstep')),
            ],
        ),
        migrations.AddField(
            model_name='run',
            name='study',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='runs', to='studies.study'),
        ),
        migrations.CreateModel(
            name='PersonalLink',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('key', models.CharField(default=studies.models.study.new_key, max_length=40, unique=True)),
                ('recruitment_id', models.CharField(blank=True, max_length=200)),
                ('recruitment_hash', models.CharField(max_length=64)),
                ('study', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='personal_links', to='studies.study')),
            ],
            options={
                'ordering': ['pk'],
            },
        ),
        migrations.CreateModel(
            name='Membership',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('role', models.CharField(choices=[('owner', 'Owner'), ('analyst', 'Analyst'), ('grader', 'Grader')], max_length=10)),
                ('user', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='memberships', to=settings.AUTH_USER_MODEL)),
                ('study', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='memberships', to='studies.study')),
            ],
        ),
        migrations.CreateModel(
            name='Invitation',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('role', models.CharField(choices=[('owner', 'Owner'), ('analyst', 'Analyst'), ('grader', 'Grader')], max_length=10)),
                ('key', models.CharField(default=studies.models.study.new_key, max_length=40, unique=True)),
                ('note', models.CharField(blank=True, max_length=200)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('expires_at', models.DateTimeField()),
                ('accepted_at', models.DateTimeField(null=True)),
                ('study', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='invitations', to='studies.study')),
            ],
        ),
        migrations.CreateModel(
            name='AuditEntry',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('study_slug', models.CharField(max_length=50)),
                ('actor', models.CharField(blank=True, max_length=150)),
                ('action', models.CharField(max_length=40)),
                ('participant', models.CharField(blank=True, max_length=12)),
                ('detail', models.JSONField(default=dict)),
                ('at', models.DateTimeField(default=django.utils.timezone.now)),
                ('study', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='audit_entries', to='studies.study')),
            ],
            options={
                'verbose_name_plural': 'audit entries',
                'ordering': ['-at', '-pk'],
            },
        ),
        migrations.CreateModel(
            name='Version',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('number', models.PositiveIntegerField(null=True)),
                ('cohort', models.PositiveIntegerField()),
                ('fingerprint', models.CharField(max_length=64)),
                ('definition_json', models.TextField()),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('opened_at', models.DateTimeField(null=True)),
                ('study', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='versions', to='studies.study')),
            ],
        ),
        migrations.AddField(
            model_name='study',
            name='live_version',
            field=models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='studies.version'),
        ),
        migrations.AddField(
            model_name='study',
            name='pilot_version',
            field=models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='studies.version'),
        ),
        migrations.AddField(
            model_name='run',
            name='version',
            field=models.ForeignKey(on_delete=django.db.models.deletion.RESTRICT, related_name='runs', to='studies.version'),
        ),
        migrations.CreateModel(
            name='Pin',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('system', models.CharField(max_length=40)),
                ('labels', models.JSONField(default=list)),
                ('hidden', models.JSONField(default=list)),
                ('index', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='pins', to='search.indexrecord')),
                ('topic_model', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='pins', to='search.topicmodel')),
                ('version', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='pins', to='studies.version')),
            ],
        ),
        migrations.CreateModel(
            name='Mark',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('value', models.PositiveSmallIntegerField()),
                ('first', models.PositiveSmallIntegerField()),
                ('answer', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='marks', to='studies.answer')),
                ('grader', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='marks', to=settings.AUTH_USER_MODEL)),
            ],
            options={
                'constraints': [models.UniqueConstraint(fields=('answer', 'grader'), name='one_mark')],
            },
        ),
        migrations.AddConstraint(
            model_name='runstep',
            constraint=models.UniqueConstraint(fields=('run', 'position'), name='step_position'),
        ),
        migrations.AddIndex(
            model_name='event',
            index=models.Index(fields=['step', 'kind', 'at'], name='event_step_kind'),
        ),
        migrations.AddConstraint(
            model_name='event',
            constraint=models.UniqueConstraint(fields=('step', 'stream', 'number'), name='event_once'),
        ),
        migrations.AddConstraint(
            model_name='draft',
            constraint=models.UniqueConstraint(fields=('step', 'item'), name='one_draft'),
        ),
        migrations.AddConstraint(
            model_name='answer',
            constraint=models.UniqueConstraint(fields=('step', 'item'), name='one_answer'),
        ),
        migrations.AddConstraint(
            model_name='savedpaper',
            constraint=models.UniqueConstraint(fields=('step', 'paper'), name='saved_once'),
        ),
        migrations.AddConstraint(
            model_name='stream',
            constraint=models.UniqueConstraint(fields=('step', 'key'), name='stream_key'),
        ),
        migrations.AddConstraint(
            model_name='personallink',
            constraint=models.UniqueConstraint(fields=('study', 'recruitment_hash'), name='one_link_a_person'),
        ),
        migrations.AddConstraint(
            model_name='membership',
            constraint=models.UniqueConstraint(fields=('study', 'user'), name='one_role'),
        ),
        migrations.AddConstraint(
            model_name='version',
            constraint=models.UniqueConstraint(fields=('study', 'number'), name='version_number'),
        ),
        migrations.AddConstraint(
            model_name='run',
            constraint=models.UniqueConstraint(fields=('study', 'mode', 'number'), name='run_number'),
        ),
        migrations.AddConstraint(
            model_name='run',
            constraint=models.UniqueConstraint(condition=models.Q(('recruitment_hash', ''), _negated=True), fields=('study', 'mode', 'recruitment_hash'), name='one_run_a_person'),
        ),
        migrations.AddConstraint(
            model_name='pin',
            constraint=models.UniqueConstraint(fields=('version', 'system'), name='pin_system'),
        ),
    ]
